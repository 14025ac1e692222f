- tab: "Scores"
  testcases:
    - expression: 'final_score([7, 9, 8, 2])'
      return: 7.5
    - expression: 'final_score([5, 5, 5])'
      return: 5.0
    - expression: 'final_score([10, 1, 6])'
      return: 6.0
    - expression: 'final_score([9, 9, 9, 3, 3, 6])'
      return: 6.75
    - expression: 'final_score([7.5, 8.0, 6.5, 9.5, 7.0])'
      return: 7.5
- tab: "Errors"
  testcases:
    - expression: 'final_score([8, 9])'
      exception: "too few marks"
    - expression: 'final_score([])'
      exception: "too few marks"
