- tab: "Parties"
  testcases:
    - stdin: |
        3
        5
      stdout: |
        4
        4
    - stdin: |
        2
        4
      stdout: |
        4
        0
    - stdin: |
        1
        1
      stdout: |
        8
        0
    - stdin: |
        1
        9
      stdout: |
        0
        8
    - stdin: |
        12
        27
      stdout: |
        3
        15
    - stdin: |
        0
        3
      stdout: |
        0
        0
