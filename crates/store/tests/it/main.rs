//! The store's behaviour. Every test runs on SQLite and on PostgreSQL.

/// Makes two tests of each `async fn(Class)`.
macro_rules! on_both_databases {
    ($($test:ident),+ $(,)?) => {$(
        mod $test {
            #[tokio::test]
            async fn sqlite() {
                super::$test(crate::class::Class::on_sqlite().await).await;
            }

            #[tokio::test]
            async fn postgres() {
                super::$test(crate::class::Class::on_postgres().await).await;
            }
        }
    )+};
}

mod class;
mod content;
mod keeping;
mod progress;
mod queue;
mod streams;
