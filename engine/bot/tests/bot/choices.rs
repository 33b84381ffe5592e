//! What the bot buys, and how the rules steer that.

use tercio_bot::{Skill, StandardBot};
use tercio_core::Fx;
use tercio_nav::Cell;
use tercio_rts::{Map, MapObject, Resource, Rules};

use crate::chronicle::{Chronicle, FIRST, changed, plain, seated};

/// The first seat plays a faction that no built-in number was chosen for.
fn grove(seed: u64, rival: &str) -> Chronicle {
    let rules = Rules::parse("grove.toml", include_bytes!("grove.toml")).unwrap();
    let map = Map::generate(2, seed);
    let beside = map.starts().into_iter().map(|start| {
        let place = start.centre().towards(map.bounds().centre(), Fx::from_int(11));
        MapObject::new("mine", Cell::of(place)).with_property("unit", "amber_seam")
    });
    let map = beside.fold(map.clone(), Map::with_object);
    Chronicle::of(seated(map, rules, &["grove", rival], seed, 1800).with_standard_bots())
}

#[test]
fn it_plays_a_third_faction_with_all_its_mechanics() {
    let games = [grove(1, "tercio"), grove(2, "corsair"), grove(3, "tercio easy")];
    let count = |name| games.iter().map(|game| game.count(name)).sum::<usize>();
    let uses = "amber_press elderwood treant bark_2 entangle regrowth thornskin take_root uproot";
    for name in uses.split(' ') {
        assert!(count(name) > 0, "no {name}");
    }
    let (fighters, druids) = (count("warden") + count("slinger") - count("uproot"), count("druid"));
    assert!(fighters > 2 * druids, "{fighters} fighters and {druids} druids");
    assert!(games[2].has_won());
}

#[test]
fn an_armed_supply_building_is_built_only_for_supply() {
    let rules = changed("[unit.farm]\nattack = { damage = 60, range = 9 }");
    let game = Chronicle::alone(rules, ["tercio", "tercio"], 420);
    let player = game.skirmish.game().view(FIRST).player(FIRST).unwrap();
    assert!(player.supply_used() > 30 && player.supply_limit() <= player.supply_used() + 24);
}

#[test]
fn a_soldier_with_twice_the_health_is_trained_more() {
    let archers = |text| Chronicle::alone(changed(text), ["tercio", "tercio"], 420).count("archer");
    let (usual, sturdy) = (archers(""), archers("[unit.archer]\nhealth = 400"));
    assert!(usual > 0 && sturdy * 2 >= usual * 3, "{usual} and {sturdy}");
}

#[test]
fn weights_favour_and_forbid() {
    let rules = changed("[faction.tercio.bot]\nweights = { archer = 30, captain = 0 }");
    let game = Chronicle::alone(rules, ["tercio", "tercio"], 420);
    assert!(game.count("archer") > 2 * game.count("pikeman"), "{:?}", game.names);
    assert_eq!(game.count("captain"), 0);
}

#[test]
fn a_build_order_comes_first_and_what_it_needs_is_added() {
    let order = "['mill', 'steel', 'shanty', 'tower', 'tower', 'falcon']";
    let rules = changed(&format!("[faction.tercio.bot]\nbuild_order = {order}"));
    let mut names = Chronicle::alone(rules, ["tercio", "tercio"], 400).names;
    names.retain(|it| !["worker", "farm", "steel"].contains(&it.as_str()));
    assert_eq!(names[..5], ["mill", "tower", "tower", "barracks", "workshop"]);
}

#[test]
fn it_gets_a_detector_only_against_a_faction_that_can_hide() {
    let lookouts = |rival| {
        let rules = changed("[faction.corsair.bot]\nweights = { war_balloon = 0 }");
        let skirmish = seated(Map::generate(2, 3), rules, &["corsair", rival], 3, 480);
        let bot = StandardBot::new(3).with_skill(Skill::Hard);
        Chronicle::of(skirmish.with_bot(FIRST, bot)).count("crows_nest")
    };
    assert_eq!([lookouts("corsair"), lookouts("tercio")], [1, 0]);
}

#[test]
fn it_sends_a_worker_to_hire_at_a_neutral_shop() {
    let rules = changed(
        "[unit.tavern]\nfootprint = 3\ninvulnerable = true\nsells_units = ['ogre']
        [unit.ogre]\ngold = 100\nsupply = 2",
    );
    let tavern = MapObject::new("neutral", Cell::new(30, 22)).with_property("unit", "tavern");
    let map = plain(Map::open(160, 80)).with_object(tavern);
    let skirmish = seated(map, rules, &["tercio", "tercio"], 1, 300);
    assert!(Chronicle::of(skirmish.with_bot(FIRST, StandardBot::new(1))).count("ogre") > 1);
}

fn tercio_alone(text: &str, seconds: u64) -> Chronicle {
    Chronicle::alone(changed(text), ["tercio", "tercio"], seconds)
}

#[test]
fn it_builds_what_only_earns_or_heals() {
    let game = tercio_alone(
        "resource.light = {}
        unit.worker.builds = ['hall', 'farm', 'barracks', 'shrine', 'fountain']
        unit.pikeman.cost.light = 10
        unit.shrine = { footprint = 2, gold = 50, abilities = 'shine' }
        unit.fountain = { footprint = 2, gold = 50, mana = 99, abilities = 'mend' }
        [ability.shine]
        target = 'passive'
        rank.triggers = { on = 'every', effects = { do = 'grant', resource = 'light', amount = 1 } }",
        360,
    );
    assert!(game.count("pikeman") > 3 && game.count("fountain") == 1, "{:?}", game.names);
    assert!((1..=4).contains(&game.count("shrine")));
}

#[test]
fn it_passes_over_what_it_can_never_get() {
    for flaw in ["cost.oil = 1", "requires = 'shanty'"] {
        let text = format!(
            "resource.oil = {{}}
            unit.worker.builds = ['hall', 'farm', 'barracks', 'hut']
            unit.hut = {{ footprint = 2, gold = 150, provides_supply = 8 }}
            unit.farm.{flaw}"
        );
        assert!(tercio_alone(&text, 240).count("hut") > 1, "{flaw}");
    }
}

#[test]
fn it_researches_a_soldiers_only_weapon_before_it_trains_one() {
    let text = "unit.archer.attack.requires_research = 'longbows'
        faction.tercio.bot.weights.archer = 30";
    let skirmish = seated(Map::generate(2, 3), changed(text), &["tercio", "tercio easy"], 3, 600);
    let names = Chronicle::of(skirmish.with_standard_bots()).names;
    let first = |name| names.iter().position(|it| it == name);
    assert!(first("longbows").is_some() && first("longbows") < first("archer"), "{names:?}");
}

#[test]
fn a_soldier_that_can_cut_trees_does_both() {
    let game = tercio_alone(
        "unit.worker.gather.lumber = 0
        unit.pikeman.gather = { lumber = 20, lumber_time = 6 }
        unit.pikeman.lumber = 0
        faction.tercio.bot.weights = { pikeman = 30 }",
        600,
    );
    let player = game.skirmish.game().view(FIRST).player(FIRST).unwrap();
    assert!(player.gathered(Resource::Lumber) > 300);
    assert!(game.count("pikeman") > 15 && player.tally().kills > 0, "{:?}", game.names);
}
