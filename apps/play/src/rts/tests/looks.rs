//! Which picture each type gets.

use super::player::rules;
use crate::art::{Picture, Sprite};
use crate::rts::looks::unit_picture;

#[test]
fn every_built_in_type_has_a_picture_of_its_own() {
    let rules = rules("");
    let pictures: Vec<Picture> =
        rules.unit_types().map(|kind| unit_picture(&rules, kind)).collect();
    for (kind, (index, picture)) in rules.unit_types().zip(pictures.iter().enumerate()) {
        let is_stock = picture.accent.is_some() && picture.sprite != Sprite::Mine;
        let is_shared = pictures[..index].iter().any(|it| it.sprite == picture.sprite);
        assert!(!is_stock && !is_shared, "{}", rules.unit_title(kind));
    }
}

#[test]
fn an_unknown_type_is_drawn_by_its_traits_and_unlike_its_twin() {
    let cases = [
        ("raiding_sloop", Sprite::Galley),
        ("falcon", Sprite::Wyvern),
        ("war_balloon", Sprite::Airship),
        ("sea_witch", Sprite::Shaman),
        ("cannon", Sprite::Catapult),
        ("captain", Sprite::Chieftain),
        ("hall", Sprite::Keep),
        ("slipway", Sprite::Jetty),
        ("shanty", Sprite::Hut),
        ("portcullis", Sprite::Portcullis),
    ];
    for (model, sprite) in cases {
        let rules = rules(&format!(
            "[unit]\nzed = {{ extends = '{model}' }}\nzoe = {{ extends = '{model}' }}"
        ));
        let [zed, zoe] =
            ["zed", "zoe"].map(|name| unit_picture(&rules, rules.unit_type(name).unwrap()));
        assert_eq!([zed.sprite, zoe.sprite], [sprite; 2], "{model}");
        assert_ne!(zed.accent, zoe.accent);
    }
}
