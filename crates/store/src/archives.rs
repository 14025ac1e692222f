//! Bundles' archives, kept in the database.

use crate::{Result, Store};

impl Store {
    pub async fn has_archive(&self, hash: &str) -> Result<bool> {
        let query = sqlx::query("SELECT hash FROM archives WHERE hash = $1");
        Ok(query.bind(hash).fetch_optional(&self.readers).await?.is_some())
    }

    pub async fn archive(&self, hash: &str) -> Result<Option<Vec<u8>>> {
        let query = sqlx::query_scalar("SELECT content FROM archives WHERE hash = $1");
        Ok(query.bind(hash).fetch_optional(&self.readers).await?)
    }

    pub async fn archive_hashes(&self) -> Result<Vec<String>> {
        Ok(sqlx::query_scalar("SELECT hash FROM archives").fetch_all(&self.readers).await?)
    }

    pub async fn put_archive(&self, hash: &str, content: &[u8]) -> Result<()> {
        let mut tx = self.begin().await?;
        let insert = sqlx::query("INSERT INTO archives VALUES ($1, $2) ON CONFLICT DO NOTHING");
        insert.bind(hash).bind(content).execute(&mut *tx).await?;
        Ok(tx.commit().await?)
    }

    pub async fn remove_archive(&self, hash: &str) -> Result<()> {
        let mut tx = self.begin().await?;
        sqlx::query("DELETE FROM archives WHERE hash = $1").bind(hash).execute(&mut *tx).await?;
        Ok(tx.commit().await?)
    }
}
