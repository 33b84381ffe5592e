//! The RTS in 2D: a skirmish, or with an invitation, that match. Drag to select, click the right button
//! to attack-move, and scroll with the arrow keys.

use bevy::asset::RenderAssetUsages;
use bevy::prelude::*;
use bevy::render::render_resource::{Extent3d, TextureDimension, TextureFormat};
use bevy::sprite::Anchor;
use tercio::net::Options;
use tercio::rts::{
    Command, Map, Order, Owner, Rts, Rules, Selection, Setup, StandardBot, TICK_RATE,
};
use tercio::sync::StateSync;
use tercio::{Header, Occupant, Seat, Session, Start};
use tercio_bevy::{Match, MatchPhase, MirrorPlugin, Plane, SendCommand, TercioPlugin, Unit};

const CELL: f32 = 16.0;
const SELECTION: Selection = Selection(0);
/// By the number of each `Tile`.
const TILES: [[u8; 3]; 7] = [
    [96, 140, 76],
    [104, 160, 176],
    [48, 92, 148],
    [30, 76, 44],
    [104, 100, 96],
    [150, 134, 96],
    [76, 70, 60],
];

#[derive(Component)]
struct Ground;

#[derive(Component)]
struct HealthBar;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let builder = Session::<Rts>::builder()
        .with_bots(StandardBot::for_seat)
        .with_state_sync(StateSync::new());
    let session = if let Some(invitation) = std::env::args().nth(1) {
        builder.join_by(&invitation.parse()?, Options::new(""))?
    } else {
        let seats = [Seat::new("You", 0), Seat::new("Bot", 1).with_occupant(Occupant::Bot)];
        let setup = Setup::new(Map::generate(2, 7), Rules::built_in()).with_army(12);
        builder.local(&Header::of::<Rts>(&setup, Start::new(7, TICK_RATE).with_seats(seats)))?
    };
    App::new()
        .add_plugins(DefaultPlugins.set(ImagePlugin::default_nearest()))
        .add_plugins((TercioPlugin::<Rts>::default(), MirrorPlugin::<Rts>::flat(CELL)))
        .insert_resource(Match::new(session))
        .add_systems(OnEnter(MatchPhase::Running), set_the_scene)
        .add_systems(
            Update,
            (dress, show_health, paint_ground, command, scroll)
                .run_if(in_state(MatchPhase::Running)),
        )
        .run();
    Ok(())
}

fn set_the_scene(running: Res<Match<Rts>>, plane: Res<Plane>, mut commands: Commands) {
    let session = running.session();
    let Some(view) = session.view() else { return };
    let home =
        view.starts().get(session.seat().map_or(0, |it| it.index())).copied().unwrap_or_default();
    commands.spawn((
        Camera2d,
        Transform::from_translation(plane.to_world(Vec2::new(home.x as f32, home.y as f32))),
    ));
    let size = Vec2::new(view.map().width() as f32, view.map().height() as f32) * CELL;
    commands.spawn((
        Ground,
        Sprite::sized(size),
        Anchor::TOP_LEFT,
        Transform::from_xyz(0.0, 0.0, -1.0),
    ));
}

/// Gives each new entity its looks.
fn dress(
    running: Res<Match<Rts>>,
    units: Query<(Entity, &Unit), Added<Unit>>,
    mut commands: Commands,
) {
    let session = running.session();
    let Some(view) = session.view() else { return };
    for (entity, unit) in units {
        let rules = view.rules().unit(unit.kind);
        let side = CELL
            * if rules.is_building() {
                rules.footprint.into()
            } else {
                1.6 * rules.radius.to_f32()
            };
        let colour = match unit.owner {
            Owner::Seat(seat) => Color::hsl(f32::from(seat.0) * 222.0 % 360.0, 0.8, 0.5),
            _ => Color::srgb(0.85, 0.8, 0.6),
        };
        let bar = (
            HealthBar,
            Sprite::from_color(Color::BLACK, Vec2::new(side, side / 4.0)),
            Transform::from_xyz(0.0, 0.0, 0.5),
        );
        commands
            .entity(entity)
            .insert(Sprite::from_color(colour, Vec2::splat(side)))
            .with_child(bar);
    }
}

/// A bar's length is the health, and it is white while the unit is selected.
fn show_health(
    running: Res<Match<Rts>>,
    units: Query<&Unit>,
    bars: Query<(&ChildOf, &mut Transform, &mut Sprite), With<HealthBar>>,
) {
    let session = running.session();
    let selected: Vec<_> =
        session.view().iter().flat_map(|it| it.selection(SELECTION)).map(|it| it.id()).collect();
    for (parent, mut transform, mut sprite) in bars {
        let Ok(unit) = units.get(parent.parent()) else { continue };
        transform.scale.x = unit.health as f32 / unit.max_health as f32;
        sprite.color = if selected.contains(&unit.id) { Color::WHITE } else { Color::BLACK };
    }
}

fn paint_ground(
    running: Res<Match<Rts>>,
    mut ground: Single<&mut Sprite, With<Ground>>,
    mut images: ResMut<Assets<Image>>,
    mut painted: Local<Option<u32>>,
) {
    let session = running.session();
    // The fog changes every 8 ticks.
    let Some(view) =
        session.view().filter(|it| painted.replace(it.tick() / 8) != Some(it.tick() / 8))
    else {
        return;
    };
    let (mut terrain, mut fog) = (Vec::new(), Vec::new());
    view.read_terrain(&mut terrain);
    view.read_fog(&mut fog);
    let pixels = terrain.iter().zip(fog).flat_map(|(&tile, fog)| {
        let [red, green, blue] =
            TILES[usize::from(tile)].map(|it| it / [4, 2, 1][usize::from(fog)]);
        [red, green, blue, 255]
    });
    let size = Extent3d {
        width: view.map().width() as u32,
        height: view.map().height() as u32,
        ..default()
    };
    let (format, usage) = (TextureFormat::Rgba8UnormSrgb, RenderAssetUsages::default());
    ground.image =
        images.add(Image::new(size, TextureDimension::D2, pixels.collect(), format, usage));
}

fn command(
    (window, camera): (Single<&Window>, Single<(&Camera, &GlobalTransform)>),
    (mouse, plane): (Res<ButtonInput<MouseButton>>, Res<Plane>),
    mut corner: Local<tercio::math::Pos>,
    mut commands: MessageWriter<SendCommand<Rts>>,
) {
    let point =
        window.cursor_position().and_then(|it| camera.0.viewport_to_world_2d(camera.1, it).ok());
    let Some(at) = point.map(|it| plane.to_game(it.extend(0.0))) else { return };
    if mouse.just_pressed(MouseButton::Left) {
        *corner = at;
    }
    if mouse.just_released(MouseButton::Left) {
        commands.write(SendCommand(Command::SelectBox {
            selection: SELECTION,
            from: *corner,
            to: at,
        }));
    }
    if mouse.just_pressed(MouseButton::Right) {
        commands.write(SendCommand(Command::order(SELECTION, Order::AttackMove(at))));
    }
}

fn scroll(
    keys: Res<ButtonInput<KeyCode>>,
    time: Res<Time>,
    mut camera: Single<&mut Transform, With<Camera>>,
) {
    use KeyCode::*;
    let axis = |less, more| f32::from(keys.pressed(more)) - f32::from(keys.pressed(less));
    let way = Vec3::new(axis(ArrowLeft, ArrowRight), axis(ArrowDown, ArrowUp), 0.0);
    camera.translation += way * 50.0 * CELL * time.delta_secs();
}
