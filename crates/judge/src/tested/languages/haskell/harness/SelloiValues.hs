{-# LANGUAGE FlexibleInstances, UndecidableInstances #-}

-- | Values in the protocol's flat form.
module SelloiValues (Value (..)) where

import Data.Int (Int16, Int32, Int64, Int8)
import Data.Typeable (Typeable, tyConName, typeOf, typeRepTyCon)
import Data.Word (Word16, Word32, Word64, Word8)

class Value a where
  -- | Runs the value first if it is an action.
  flat :: a -> IO [String]

  flatList :: [a] -> IO [String]
  flatList = collection "list" . map flat

scalar :: Show a => String -> a -> IO [String]
scalar kind value = pure [kind, show value]

collection :: String -> [IO [String]] -> IO [String]
collection kind items = ([kind, show (length items)] ++) . concat <$> sequence items

-- | Text is known by its name, since loading its package would slow every context.
instance {-# OVERLAPPABLE #-} (Show a, Typeable a) => Value a where
  flat value
    | tyConName (typeRepTyCon (typeOf value)) == "Text" = pure ["text", read (show value)]
    | otherwise = scalar "unknown" value

instance Value Char where
  flat letter = pure ["char", [letter]]
  flatList text = pure ["text", text]

instance Value () where flat () = pure ["undefined", ""]
instance Value Bool where flat = scalar "boolean"
instance Value Int where flat = scalar "integer"
instance Value Integer where flat = scalar "bigint"
instance Value Int8 where flat = scalar "int8"
instance Value Int16 where flat = scalar "int16"
instance Value Int32 where flat = scalar "int32"
instance Value Int64 where flat = scalar "int64"
instance Value Word8 where flat = scalar "uint8"
instance Value Word16 where flat = scalar "uint16"
instance Value Word32 where flat = scalar "uint32"
instance Value Word64 where flat = scalar "uint64"
instance Value Float where flat = scalar "single_precision"
instance Value Double where flat = scalar "double_precision"

instance Value a => Value (IO a) where flat = (>>= flat)

-- `Show` lets GHC choose a type for the items of `[]` and `Nothing`.
instance (Show a, Value a) => Value [a] where flat = flatList
instance (Show a, Value a) => Value (Maybe a) where flat = maybe (pure ["nothing", ""]) flat

instance (Value a, Value b) => Value (a, b) where
  flat (a, b) = collection "tuple" [flat a, flat b]

instance (Value a, Value b, Value c) => Value (a, b, c) where
  flat (a, b, c) = collection "tuple" [flat a, flat b, flat c]

instance (Value a, Value b, Value c, Value d) => Value (a, b, c, d) where
  flat (a, b, c, d) = collection "tuple" [flat a, flat b, flat c, flat d]

instance (Value a, Value b, Value c, Value d, Value e) => Value (a, b, c, d, e) where
  flat (a, b, c, d, e) = collection "tuple" [flat a, flat b, flat c, flat d, flat e]

instance (Value a, Value b, Value c, Value d, Value e, Value f) => Value (a, b, c, d, e, f) where
  flat (a, b, c, d, e, f) = collection "tuple" [flat a, flat b, flat c, flat d, flat e, flat f]

instance (Value a, Value b, Value c, Value d, Value e, Value f, Value g) => Value (a, b, c, d, e, f, g) where
  flat (a, b, c, d, e, f, g) = collection "tuple" [flat a, flat b, flat c, flat d, flat e, flat f, flat g]

instance (Value a, Value b, Value c, Value d, Value e, Value f, Value g, Value h) => Value (a, b, c, d, e, f, g, h) where
  flat (a, b, c, d, e, f, g, h) = collection "tuple" [flat a, flat b, flat c, flat d, flat e, flat f, flat g, flat h]
