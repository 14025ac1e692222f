# To test a program instead of a function, use `stdin` and `stdout` in place of these two keys.
- tab: "double"
  testcases:
    - expression: "double(21)"
      return: 42
    - expression: "double(-3)"
      return: -6
