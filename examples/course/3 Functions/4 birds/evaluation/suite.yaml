- tab: "Counts"
  testcases:
    - expression: 'count_birds("garden.txt")'
      return: {"robin": 3, "sparrow": 4}
    - expression: 'count_birds("pond.txt")'
      return: {"grey heron": 1}
    - expression: 'count_birds("forest.txt")'
      return: {"jay": 8, "great tit": 25, "wren": 4, "woodpecker": 2}
