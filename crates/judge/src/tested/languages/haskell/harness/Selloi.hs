{-# LANGUAGE MonoLocalBinds, ScopedTypeVariables #-}

-- | One context, in a process of its own. The generated tests are made of these functions.
module Selloi (serve, next, step, only, program, perform, report, checkValue, thrown, checkThrown) where

import Control.Exception
import Control.Monad (forM_, void, when, (>=>))
import Data.Char (isDigit)
import Data.IORef (modifyIORef)
import Data.List (find, isPrefixOf, stripPrefix, tails)
import Data.Maybe (mapMaybe)
import Data.Typeable (typeOf)
import EvaluationUtils
import Foreign (Ptr, advancePtr, nullPtr, peekArray0)
import Foreign.C (CInt (..), CLong (..), CSize (..), CString, withCAString)
import GHC.Foreign (peekCString, withCStringLen)
import GHC.IO.Buffer (Buffer (..))
import GHC.IO.Encoding (setFileSystemEncoding, setLocaleEncoding, utf8)
import GHC.IO.Encoding.Failure (CodingFailureMode (..))
import GHC.IO.Encoding.UTF8 (mkUTF8)
import GHC.IO.Handle.Internals (withHandle_)
import GHC.IO.Handle.Types (Handle__ (..))
import SelloiValues (Value (..))
import System.Environment (withArgs)
import System.Exit (ExitCode (..))
import System.IO (hFlush, stderr, stdin, stdout)

foreign import ccall unsafe "selloi_index" contextIndex :: IO CLong
foreign import ccall unsafe "selloi_next" awaitCommand :: IO ()
foreign import ccall unsafe "selloi_input_is_new" inputIsNew :: IO CInt
foreign import ccall unsafe "selloi_arguments" arguments :: IO (Ptr CString)
foreign import ccall unsafe "selloi_open" appendJson :: CString -> IO ()
foreign import ccall unsafe "selloi_string" appendString :: CString -> CSize -> IO ()
foreign import ccall unsafe "selloi_close" appendBracket :: CString -> IO ()
foreign import ccall unsafe "_exit" exitAtOnce :: CInt -> IO ()

-- | Runs the context that the judge asked for. The runtime's own shutdown would only take time.
serve :: (Int -> IO ()) -> IO ()
serve context = do
  setLocaleEncoding utf8
  setFileSystemEncoding (mkUTF8 RoundtripFailure)
  index <- contextIndex
  let giveUp failure = thrown failure >> next >> throwIO (ExitFailure 1)
  outcome <- try (unlessExit (context (fromIntegral index)) giveUp >> next)
  flush
  exitAtOnce $ case outcome of
    Left (ExitFailure code) -> fromIntegral code
    _ -> 0

flush :: IO ()
flush = forM_ [stdout, stderr] (ifOpen . hFlush)

ifOpen :: IO () -> IO ()
ifOpen = handle (\(_ :: IOException) -> pure ())

-- | Reports on the step before, and waits for the judge.
next :: IO ()
next = flush >> awaitCommand

unlessExit :: IO () -> (SomeException -> IO ()) -> IO ()
unlessExit action handler = action `catch` \failure -> case fromException failure of
  Just (code :: ExitCode) -> throwIO code
  Nothing -> handler failure

step :: (SomeException -> IO ()) -> IO () -> IO ()
step handler action = do
  next
  isNew <- inputIsNew
  when (isNew /= 0) . ifOpen . withHandle_ "step" stdin $ \state -> do
    modifyIORef (haByteBuffer state) emptied
    modifyIORef (haCharBuffer state) emptied
  unlessExit action handler
  where
    emptied :: Buffer a -> Buffer a
    emptied buffer = buffer {bufL = 0, bufR = 0}

-- | The one step of a context.
only :: IO () -> IO ()
only = (next >>)

program :: IO a -> IO ()
program start = do
  given <- arguments >>= peekArray0 nullPtr . (`advancePtr` 1) >>= mapM (peekCString utf8)
  void (withArgs given start)

-- | Evaluates in full, so that an exception comes before any of the report is written.
forced :: [String] -> IO [String]
forced texts = texts <$ evaluate (foldr (flip (foldr seq)) () texts)

perform :: Value a => a -> IO ()
perform = flat >=> void . forced

report :: Value a => a -> IO ()
report value = do
  texts <- flat value >>= forced
  within "\"value\":[" "]" (mapM_ string texts)

thrown :: SomeException -> IO ()
thrown failure@(SomeException inner) = do
  let (text, stack) = case fromException failure of
        Just (ErrorCallWithLocation said place) -> (said, place)
        Nothing -> (show inner, "")
  -- The message is lazy, and may fail in turn.
  shown <- (concat <$> forced [text]) `catch` \(_ :: SomeException) -> pure ""
  within "\"exception\":{" "}" $ do
    field "type" (show (typeOf inner))
    field "message" shown
    within "\"frames\":[" "]" . forM_ (reverse (mapMaybe ownLine (lines stack))) $ \line ->
      open ("[" ++ line ++ ",\"\"],")

-- | The line in @error, called at Submission.hs:3:7 in main:Submission@.
ownLine :: String -> Maybe String
ownLine call
  | any (" in main:" `isPrefixOf`) (tails call) && not (any ("SelloiTests" `isPrefixOf`) (tails call)) =
      find (not . null) (mapMaybe (fmap (takeWhile isDigit) . stripPrefix ".hs:") (tails call))
  | otherwise = Nothing

checkValue :: EvaluationResult -> IO ()
checkValue = check "value_check"

checkThrown :: (Maybe SomeException -> EvaluationResult) -> SomeException -> IO ()
checkThrown oracle failure = thrown failure >> check "exception_check" (oracle (Just failure)) `catch` crashed
  where
    crashed (cause :: SomeException) = within "\"exception_check\":{" "}" (field "crash" (show cause))

check :: String -> EvaluationResult -> IO ()
check channel answer = do
  _ <- forced [show answer]
  within (show channel ++ ":{") "}" $ do
    open (if result answer then "\"result\":true," else "\"result\":false,")
    mapM_ (field "readable_expected") (readableExpected answer)
    mapM_ (field "readable_actual") (readableActual answer)
    mapM_ (field "dsl_expected") (dslExpected answer)
    mapM_ (field "dsl_actual") (dslActual answer)
    within "\"messages\":[" "]" . forM_ (messages answer) $ \note -> within "{" "}" $ do
      field "description" (description note)
      field "format" (format note)
      field "permission" (if all (== "student") (permission note) then "student" else "staff")

open :: String -> IO ()
open json = withCAString json appendJson

within :: String -> String -> IO () -> IO ()
within start end content = open start >> content >> withCAString end appendBracket

field :: String -> String -> IO ()
field name text = open (show name ++ ":") >> string text

string :: String -> IO ()
string text = withCStringLen (mkUTF8 TransliterateCodingFailure) text $ \(bytes, count) ->
  appendString bytes (fromIntegral count)
