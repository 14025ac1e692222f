//! Two things that many queries share: plain writes, and pages.

use sqlx::Any;
use sqlx::any::AnyArguments;
use sqlx::query::Query;

use crate::{Result, Store};

/// A stretch of a list.
#[derive(Clone, Copy, Debug)]
pub struct Page {
    pub size: i64,
    pub offset: i64,
}

impl Page {
    pub const ALL: Page = Page { size: i64::MAX, offset: 0 };
}

impl Store {
    /// Runs the statements in one transaction.
    pub(crate) async fn write<const N: usize>(
        &self,
        statements: [Query<'_, Any, AnyArguments>; N],
    ) -> Result<()> {
        let mut tx = self.begin().await?;
        for statement in statements {
            statement.execute(&mut *tx).await?;
        }
        Ok(tx.commit().await?)
    }
}
