-- | What teachers' oracles are written against.
module EvaluationUtils (EvaluationResult (..), Message (..), evaluationResult, message) where

data Message = Message {description :: String, format :: String, permission :: Maybe String}
  deriving (Show)

data EvaluationResult = EvaluationResult
  { result :: Bool,
    readableExpected, readableActual :: Maybe String,
    messages :: [Message],
    dslExpected, dslActual :: Maybe String
  }
  deriving (Show)

message :: String -> Message
message text = Message text "text" Nothing

-- | A wrong answer with nothing to show.
evaluationResult :: EvaluationResult
evaluationResult = EvaluationResult False Nothing Nothing [] Nothing Nothing
