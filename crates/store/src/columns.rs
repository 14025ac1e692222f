//! Column types that mean the same on both databases.

use std::time::Duration;

use jiff::Timestamp;
use serde::{Serialize, de::DeserializeOwned};
use sqlx::any::{AnyTypeInfo, AnyValueRef};
use sqlx::encode::IsNull;
use sqlx::error::BoxDynError;
use sqlx::{Any, Database, Decode, Encode, Type};

/// Lets a type be bound and read as a simpler one.
macro_rules! stored_as {
    ($type:ty $(where $name:ident: $bound:path)?, $column:ty, $write:expr, $read:expr) => {
        impl$(<$name: $bound>)? Type<Any> for $type {
            fn type_info() -> AnyTypeInfo {
                <$column as Type<Any>>::type_info()
            }

            fn compatible(found: &AnyTypeInfo) -> bool {
                <$column as Type<Any>>::compatible(found)
            }
        }

        impl$(<$name: $bound>)? Encode<'_, Any> for $type {
            fn encode_by_ref(
                &self,
                buffer: &mut <Any as Database>::ArgumentBuffer,
            ) -> Result<IsNull, BoxDynError> {
                let write: fn(&Self) -> Result<$column, BoxDynError> = $write;
                Encode::<Any>::encode(write(self)?, buffer)
            }
        }

        impl$(<$name: $bound>)? Decode<'_, Any> for $type {
            fn decode(value: AnyValueRef<'_>) -> Result<Self, BoxDynError> {
                let read: fn($column) -> Result<Self, BoxDynError> = $read;
                read(Decode::<Any>::decode(value)?)
            }
        }
    };
}

/// A moment, stored as microseconds since 1970.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Time(pub Timestamp);

stored_as!(Time, i64, |time| Ok(time.0.as_microsecond()), |micros| Ok(Time(Timestamp::from_microsecond(
    micros
)?)));

impl Time {
    pub fn now() -> Self {
        Self(Timestamp::now())
    }

    pub fn plus(self, duration: Duration) -> Self {
        Self(self.0.checked_add(duration).unwrap_or(Timestamp::MAX))
    }

    pub fn minus(self, duration: Duration) -> Self {
        Self(self.0.checked_sub(duration).unwrap_or(Timestamp::MIN))
    }

    /// Zero if `earlier` is later, as it can be when it comes from another machine's clock.
    pub fn since(self, earlier: Time) -> Duration {
        self.0.duration_since(earlier.0).try_into().unwrap_or_default()
    }
}

pub(crate) fn micros(duration: Duration) -> i64 {
    duration.as_micros().try_into().unwrap_or(i64::MAX)
}

/// A truth value, stored as 0 or 1. Read a `bool` field with `#[sqlx(try_from = "Flag")]`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Flag(pub bool);

stored_as!(Flag, i64, |flag| Ok(flag.0.into()), |number| Ok(Flag(number != 0)));

impl From<Flag> for bool {
    fn from(flag: Flag) -> bool {
        flag.0
    }
}

pub(crate) trait Serde: Serialize + DeserializeOwned {}
impl<T: Serialize + DeserializeOwned> Serde for T {}

/// An enum, stored as the name that serde gives it. Read a field with
/// `#[sqlx(try_from = "Named<T>")]`, after listing `T` in `named!`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Named<T>(pub T);

stored_as!(
    Named<T> where T: Serde,
    String,
    |named| Ok(serde_json::from_value(serde_json::to_value(&named.0)?)?),
    |name| Ok(Named(serde_json::from_value(name.into())?))
);

macro_rules! named {
    ($($type:ty),+) => {$(
        impl From<$crate::columns::Named<$type>> for $type {
            fn from(named: $crate::columns::Named<$type>) -> Self {
                named.0
            }
        }
    )+};
}
pub(crate) use named;

named!(selloi_feedback::Status, selloi_feedback::Locale);

/// Short words, stored with a space between them.
pub(crate) struct Words(pub Vec<String>);

stored_as!(Words, String, |words| Ok(words.0.join(" ")), |text| Ok(Words(
    text.split_whitespace().map(String::from).collect()
)));

impl From<Words> for Vec<String> {
    fn from(words: Words) -> Self {
        words.0
    }
}

/// PostgreSQL refuses text with a NUL in it.
pub(crate) fn without_nul(text: &str) -> String {
    text.replace('\0', "\u{fffd}")
}
