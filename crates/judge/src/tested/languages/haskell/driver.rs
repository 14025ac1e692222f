//! The module that holds a job's contexts.

use crate::tested::driver::Driver;
use crate::tested::language::Job;

/// As under TESTed, teachers' code stands four spaces deep, and may use these imports.
const TESTS: &str = "\
{-# LANGUAGE ExtendedDefaultRules, NamedFieldPuns #-}
module SelloiTests (main) where
import qualified Selloi
import Data.Int
import Data.Word
«imports»import qualified «submission»
main :: IO ()
main = Selloi.serve (\\index -> case index of {«entries» _ -> «program»})
«contexts»";

const TEACHERS_IMPORTS: &str = "\
import Control.Exception
import Control.Monad.Trans.Class
import EvaluationUtils
import System.Environment
import System.IO (hFlush, hPutStr, stderr, stdout)
";

const DRIVER: Driver = Driver {
    context: "context«index» :: IO ()\ncontext«index» = do\n    «before»\n«steps»    Selloi.next\n    «after»\n    return ()\n",
    entry: " «index» -> context«index»;",
    step: "    Selloi.step («thrown») («action»)\n",
    declaring_step: "    Selloi.next\n    «code»\n",
    main: "Selloi.program SelloiSubmission.main",
    run: "Selloi.perform («code»\n     )",
    evaluate: "Selloi.report («code»\n     )",
    check_value: "Selloi.checkValue («module».«function» («code»\n     )«arguments»)",
    thrown: "Selloi.thrown",
    check_thrown: "Selloi.checkThrown (\\failure -> «module».«function» failure«arguments»)",
    argument: " («code»)",
};

/// Compiles sooner, for contexts of one call: the harness catches their exceptions and ends them.
const LEAN_DRIVER: Driver = Driver { context: "", entry: "", step: "«action»", ..DRIVER };

pub fn tests(job: &Job) -> String {
    let (mains, others): (Vec<_>, Vec<_>) = job.contexts.iter().partition(|context| context.only_runs_main());
    let (lean, full): (Vec<_>, Vec<_>) = others
        .into_iter()
        .partition(|context| matches!(&context.steps[..], [step] if !step.declares) && !context.has_own_code);
    let calls =
        lean.iter().map(|context| format!(" {} -> {};", context.index, LEAN_DRIVER.step(&context.steps[0])));
    let last = if mains.is_empty() { "return ()" } else { DRIVER.main };
    let program = format!("Selloi.only (case index of {{{} _ -> {last}}})", calls.collect::<String>());

    let name = &job.script.namespace;
    let mut imports = format!("import qualified {name} as SelloiSubmission\n");
    if job.contexts.iter().any(|context| context.has_own_code) {
        let oracles = job.script.oracle_files.iter().filter_map(|file| file.path.file_stem());
        imports += TEACHERS_IMPORTS;
        imports.extend(oracles.map(|module| format!("import qualified {}\n", module.display())));
    }
    DRIVER.write(TESTS, full, &[("imports", &imports), ("submission", name), ("program", &program)])
}
