//! The two encodings of compound values in a column.

use rusqlite::ToSql;
use rusqlite::types::{Assign, FromSql, FromSqlError, FromSqlResult, ValueRef};
use serde::Serialize;
use serde::de::DeserializeOwned;

pub(crate) struct Json<T>(pub(crate) T);

impl<T: Serialize> ToSql for Json<T> {
    fn to_sql(&self, assign: Assign) -> rusqlite::Result<()> {
        let text = serde_json::to_string(&self.0);
        text.map_err(|error| rusqlite::Error::ToSqlConversionFailure(error.into()))?
            .to_sql(assign)
    }
}

impl<T: DeserializeOwned> FromSql for Json<T> {
    fn column_result(value: ValueRef<'_>) -> FromSqlResult<Self> {
        serde_json::from_str(value.as_str()?)
            .map(Self)
            .map_err(FromSqlError::other)
    }
}

/// Little-endian doubles.
pub(crate) struct Array<T>(pub(crate) T);

impl<T: AsRef<[f64]>> ToSql for Array<T> {
    fn to_sql(&self, assign: Assign) -> rusqlite::Result<()> {
        let bytes: Vec<u8> = self
            .0
            .as_ref()
            .iter()
            .flat_map(|value| value.to_le_bytes())
            .collect();
        bytes.to_sql(assign)
    }
}

impl FromSql for Array<Vec<f64>> {
    fn column_result(value: ValueRef<'_>) -> FromSqlResult<Self> {
        Ok(Self(
            value
                .as_blob()?
                .as_chunks()
                .0
                .iter()
                .copied()
                .map(f64::from_le_bytes)
                .collect(),
        ))
    }
}
