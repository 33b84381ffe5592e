//! All art, painted by code at the start into one texture, and drawn in batches.

mod batch;
mod buildings;
mod corsair_buildings;
mod corsair_figures;
mod figures;
mod icons;
mod pen;
mod rocks;
mod stock_buildings;
mod stock_figures;

pub use batch::{Batch, material, material_with};
use macroquad::prelude::*;
use tercio::rts::Rules;
use tiny_skia::{FilterQuality, Pixmap, PixmapPaint, Transform};

use self::pen::Pen;

macro_rules! sprites {
    ($($module:ident { $($name:ident $paint:ident),* })*) => {
        /// One picture in the atlas.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Sprite {
            $($($name,)*)*
        }

        const PAINTERS: &[fn(&mut Pen)] = &[$($($module::$paint,)*)*];
    };
}

sprites! {
    figures {
        Worker worker, Pikeman pikeman, Archer archer, Militia militia, Captain captain,
        Chaplain chaplain, Bandit bandit, Knight knight, Cannon cannon, Falcon falcon, Wolf wolf,
        Ogre ogre, Tree tree, Pine pine, Stump stump, Tuft tuft, Flowers flowers,
        Fighter fighter, Pillar pillar, Rocket rocket
    }
    rocks { Crag crag, Boulder boulder, Boulders boulders, Reeds reeds }
    buildings {
        Hall hall, Farm farm, Barracks barracks, Mill mill, Altar altar, Workshop workshop,
        Tower tower, Mine mine, Scaffold scaffold, Presidio presidio, Portcullis portcullis,
        RaisedPortcullis raised_portcullis
    }
    corsair_figures {
        Deckhand deckhand, Cutthroat cutthroat, Harpooner harpooner, Buccaneer buccaneer,
        ReefCrab reef_crab, SeaWitch sea_witch, PowderMonkey powder_monkey, Carronade carronade,
        WarBalloon war_balloon, Sloop sloop, Commodore commodore, DrownedSailor drowned_sailor,
        Gull gull
    }
    corsair_buildings {
        Den den, FreePort free_port, Shanty shanty, MusterDeck muster_deck, Chandlery chandlery,
        GrogShop grog_shop, PowderStore powder_store, CrowsNest crows_nest, Slipway slipway
    }
    stock_figures {
        Labourer labourer, Warrior warrior, Hunter hunter, Shaman shaman, Chieftain chieftain,
        Beast beast, Serpent serpent, Wyvern wyvern, Airship airship, Galley galley,
        Catapult catapult
    }
    stock_buildings {
        Keep keep, Hut hut, Lodge lodge, Storehouse storehouse, Forge forge, Stall stall,
        Watchtower watchtower, Totem totem, Jetty jetty
    }
    icons {
        Disc disc, Ring ring, Hoop hoop, Glow glow, Token token, Spark spark, Arrow arrow,
        March march, Stop stop, Shield shield, Sword sword, Patrol patrol, Hammer hammer, Back back,
        Coin coin, Logs logs, Cross cross, Bolt bolt, Banner banner, Wind wind, Potion potion,
        Boots boots, Jewel jewel, Scroll scroll, Play play, Pause pause, Gem gem, Chest chest,
        Droplet droplet, Sun sun, Moon moon, Bones bones, Eye eye, Swirl swirl, Star star,
        Blast blast, Board board, Unload unload, Pointer pointer, Slash slash
    }
}

/// A sprite, and the second colour that some sprites take beside their tint.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Picture {
    pub sprite: Sprite,
    /// The number of a picture from the rules, which is drawn in place of the sprite.
    pub own: Option<u8>,
    pub accent: Option<Color>,
}

impl From<Sprite> for Picture {
    fn from(sprite: Sprite) -> Self {
        Self { sprite, own: None, accent: None }
    }
}

/// The side of a sprite in pixels at the finest level. Each further level halves it.
const FINEST: usize = 192;
const LEVELS: usize = 5;
const COLUMNS: usize = 10;
/// The pictures from the rules follow the sprites.
const FIRST_OWN: usize = PAINTERS.len();
const ROWS: usize = (FIRST_OWN + Rules::MAX_PICTURES).div_ceil(COLUMNS);
const WIDTH: usize = COLUMNS * FINEST * 3 / 2;
const HEIGHT: usize = ROWS * FINEST;

/// The top left pixel of a sprite at a level. The coarser levels stand in a column on the right.
fn corner(index: usize, level: usize) -> (usize, usize) {
    let (x, y) =
        if level == 0 { (0, 0) } else { (COLUMNS * FINEST, HEIGHT - (HEIGHT >> (level - 1))) };
    (x + index % COLUMNS * (FINEST >> level), y + index / COLUMNS * (FINEST >> level))
}

impl Sprite {
    pub fn accented(self, accent: Color) -> Picture {
        Picture { sprite: self, own: None, accent: Some(accent) }
    }
}

/// Where in the atlas a picture's coarsest copy of nearly `pixels` across lies.
fn region(index: usize, pixels: f32) -> Rect {
    let is_enough = |level: &usize| (FINEST >> level) as f32 >= 0.8 * pixels;
    let level = (1..LEVELS).rev().find(is_enough).unwrap_or(0);
    let ((x, y), side) = (corner(index, level), (FINEST >> level) as f32);
    let (width, height) = (WIDTH as f32, HEIGHT as f32);
    Rect::new(x as f32 / width, y as f32 / height, side / width, side / height)
}

/// Every sprite at every level, as premultiplied RGBA.
fn paint_atlas() -> Vec<u8> {
    let mut atlas = vec![0; WIDTH * HEIGHT * 4];
    for (index, paint) in PAINTERS.iter().enumerate() {
        let mut pixmap = blank();
        paint(&mut Pen::new(&mut pixmap));
        for ((x, y), side, pixels) in levels(index, pixmap) {
            for (row, line) in pixels.chunks(side * 4).enumerate() {
                atlas[((y + row) * WIDTH + x) * 4..][..side * 4].copy_from_slice(line);
            }
        }
    }
    atlas
}

fn blank() -> Pixmap {
    Pixmap::new(FINEST as u32, FINEST as u32).expect("the size is not zero")
}

/// A file's picture, standing in the middle of a sprite's square. One that is damaged is a plain disc.
fn paint_png(file: &[u8]) -> Pixmap {
    let mut pixmap = blank();
    let Ok(picture) = Pixmap::decode_png(file) else {
        icons::token(&mut Pen::new(&mut pixmap));
        return pixmap;
    };
    // The margin keeps its neighbours in the atlas clean.
    let (size, side) =
        (vec2(picture.width() as f32, picture.height() as f32), 0.88 * FINEST as f32);
    let scale = side / size.max_element();
    let corner = vec2(0.5, 0.94) * FINEST as f32 - vec2(0.5, 1.0) * size * scale;
    let place = Transform::from_scale(scale, scale).post_translate(corner.x, corner.y);
    let paint = PixmapPaint { quality: FilterQuality::Bicubic, ..PixmapPaint::default() };
    pixmap.draw_pixmap(0, 0, picture.as_ref(), &paint, place, None);
    pixmap
}

/// A picture at each level: its corner in the atlas, its side and its pixels.
fn levels(index: usize, finest: Pixmap) -> impl Iterator<Item = ((usize, usize), usize, Vec<u8>)> {
    (0..LEVELS).scan(finest.take(), move |pixels, level| {
        let side = FINEST >> level;
        let next = halved(pixels, side);
        Some((corner(index, level), side, std::mem::replace(pixels, next)))
    })
}

fn halved(pixels: &[u8], side: usize) -> Vec<u8> {
    let mut half = Vec::with_capacity(pixels.len() / 4);
    for rows in pixels.chunks(side * 8) {
        let (upper, lower) = rows.split_at(side * 4);
        for (above, below) in upper.chunks(8).zip(lower.chunks(8)) {
            for channel in 0..4 {
                let pair = |row: &[u8]| u16::from(row[channel]) + u16::from(row[channel + 4]);
                half.push(((pair(above) + pair(below) + 2) / 4) as u8);
            }
        }
    }
    half
}
