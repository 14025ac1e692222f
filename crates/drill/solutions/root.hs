import Data.Char (digitToInt)

digitalRoot :: Int -> Int
digitalRoot number
  | number < 10 = number
  | otherwise = digitalRoot (sum (map digitToInt (show number)))
