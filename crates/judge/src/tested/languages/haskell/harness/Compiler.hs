-- | A compile server: GHC as a library, which keeps the interfaces of the libraries that it has read.
-- Its arguments are GHC's flags. It never gets code that could run while it compiles.
module Main (main) where

import Control.Monad (unless)
import Control.Monad.IO.Class (liftIO)
import GHC
import GHC.IO.Encoding (setLocaleEncoding)
import GHC.IO.Handle (hDuplicateTo)
import GHC.IO.Handle.FD (fdToHandle)
import System.Environment (getArgs)
import System.IO
import System.Mem (performMinorGC)

main :: IO ()
main = do
  setLocaleEncoding utf8
  installation : arguments <- getArgs
  commands <- fdToHandle 3
  reports <- fdToHandle 4
  hSetBuffering reports LineBuffering
  runGhc (Just installation) $ do
    usual <- getSessionDynFlags
    (flags, _, _) <- parseDynamicFlags usual (map noLoc arguments)
    _ <- setSessionDynFlags flags
    liftIO (hPutStrLn reports "{\"ready\": true}")
    let serve = do
          ended <- liftIO (hIsEOF commands)
          unless ended $ do
            -- A request has no fields, so it is one byte.
            _ <- liftIO (hGetChar commands)
            compiled <- compile
            liftIO (hPutStrLn reports (if compiled then "true" else "false"))
            forget
            liftIO performMinorGC
            serve
    serve

compile :: Ghc Bool
compile = do
  liftIO (withFile "/home/runner/out/messages" WriteMode (`hDuplicateTo` stderr))
  liftIO (hSetEncoding stderr utf8)
  outcome <- handleSourceError (\failure -> Failed <$ printException failure) $ do
    guessTarget "/home/runner/in/SelloiTests.hs" Nothing >>= setTargets . pure
    load LoadAllTargets
  liftIO (hFlush stderr)
  pure (succeeded outcome)

forget :: Ghc ()
forget = setTargets [] >> load LoadAllTargets >> pure ()
