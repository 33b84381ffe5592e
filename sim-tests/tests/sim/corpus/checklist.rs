//! The variants of some enums, to be ticked off. Serde lists them, so a new one cannot be missed.

use std::any::type_name;
use std::collections::BTreeSet;
use std::fmt::Debug;

use serde::de::value::Error;
use serde::de::{DeserializeOwned, Deserializer, Error as _, Visitor};

/// What has yet to be reached, each as its type and its variant's name.
#[derive(Default)]
pub struct Checklist(BTreeSet<(&'static str, String)>);

impl Checklist {
    pub fn want<T: DeserializeOwned>(&mut self) -> &mut Self {
        self.want_as::<T, T>()
    }

    /// For an enum `T` that is decoded by way of `Encoded`.
    pub fn want_as<T, Encoded: DeserializeOwned>(&mut self) -> &mut Self {
        let mut variants: &[&str] = &[];
        assert!(Encoded::deserialize(Probe(&mut variants)).is_err() && !variants.is_empty());
        self.0.extend(variants.iter().map(|name| (type_name::<T>(), plain(name))));
        self
    }

    pub fn lacks<T: Debug>(&self, value: &T) -> bool {
        self.0.contains(&key(value))
    }

    pub fn tick<T: Debug>(&mut self, value: &T) {
        self.0.remove(&key(value));
    }

    /// Ticks off each variant of `T` that a text has as a word.
    pub fn tick_named<T>(&mut self, text: &str) {
        text.split(' ').for_each(|word| _ = self.0.remove(&(type_name::<T>(), plain(word))));
    }

    pub fn is_done(&self) -> bool {
        self.0.is_empty()
    }

    #[track_caller]
    pub fn assert_done(&self) {
        assert!(self.is_done(), "add a match to the corpus that reaches {:?}", self.0);
    }
}

fn key<T: Debug>(value: &T) -> (&'static str, String) {
    (type_name::<T>(), plain(format!("{value:?}").split([' ', '(']).next().unwrap()))
}

/// The same for `AttackMove` and `attack_move`.
fn plain(name: &str) -> String {
    name.replace('_', "").to_lowercase()
}

/// Decodes nothing, and notes the variants that it is asked for.
struct Probe<'a>(&'a mut &'static [&'static str]);

impl<'de> Deserializer<'de> for Probe<'_> {
    type Error = Error;

    fn deserialize_any<V: Visitor<'de>>(self, _: V) -> Result<V::Value, Error> {
        Err(Error::custom("there is no data"))
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        _: &str,
        visitor: V,
    ) -> Result<V::Value, Error> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &str,
        variants: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        *self.0 = variants;
        self.deserialize_any(visitor)
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf option unit
        unit_struct seq tuple tuple_struct map struct identifier ignored_any
    }
}
