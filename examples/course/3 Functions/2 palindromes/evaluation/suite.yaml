- tab: "letters"
  testcases:
    - expression: 'letters("Top spot!")'
      return: "topspot"
    - expression: 'letters("R2-D2")'
      return: "rd"
    - expression: 'letters("abc")'
      return: "abc"
    - expression: 'letters("1, 2, 3")'
      return: ""
    - expression: 'letters("")'
      return: ""
- tab: "is_palindrome"
  testcases:
    - expression: 'is_palindrome("Top spot!")'
      return: true
    - expression: 'is_palindrome("Python")'
      return: false
    - expression: 'is_palindrome("level")'
      return: true
    - expression: 'is_palindrome("Never odd or even")'
      return: true
    - expression: 'is_palindrome("Was it a cat I saw?")'
      return: true
    - expression: 'is_palindrome("label")'
      return: false
    - expression: 'is_palindrome("a")'
      return: true
