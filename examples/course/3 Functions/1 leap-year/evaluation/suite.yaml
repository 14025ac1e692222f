- tab: "Years"
  testcases:
    - expression: 'is_leap_year(2024)'
      return: true
    - expression: 'is_leap_year(2023)'
      return: false
    - expression: 'is_leap_year(1996)'
      return: true
    - expression: 'is_leap_year(2026)'
      return: false
- tab: "Centuries"
  testcases:
    - expression: 'is_leap_year(1900)'
      return: false
    - expression: 'is_leap_year(2000)'
      return: true
    - expression: 'is_leap_year(2100)'
      return: false
    - expression: 'is_leap_year(1600)'
      return: true
