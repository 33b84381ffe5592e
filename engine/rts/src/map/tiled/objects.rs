//! Turns Tiled's objects into map objects, or into terrain if that is what they outline.

use tercio_nav::Cell;

use super::canvas::Canvas;
use super::figure::Figure;
use super::files::{Files, Template};
use super::geometry::Real;
use super::heights::Height;
use super::labels::Labels;
use super::layers::Layer;
use super::node::Node;
use super::picture::Picture;
use super::shape::{Form, Shape};
use super::tileset::{Palette, PlacedTile};
use super::warnings::MapWarnings;
use super::words::{CROSSINGS, ROUTES, ends_with_any, mentions, solidified, terrain_named};
use super::{Layout, verbatim};
use crate::input::InputError;
use crate::map::names::{kind_named, kind_resembled, names_neutral};
use crate::map::warnings::quoted;
use crate::map::{MapObject, Tile};

/// An object, with all that it inherits from its template and its tile.
struct Object<'a, 'n> {
    node: &'n Node,
    name: Option<&'a str>,
    labels: Labels,
    shape: Shape,
    tile: Option<PlacedTile<'a>>,
    is_hidden: bool,
}

impl Object<'_, '_> {
    /// The terrain that it paints, given the one that its names stand for.
    fn painted(&self, figure: &Figure, named: Option<Tile>) -> Option<Tile> {
        let Object { name, labels, shape, tile, .. } = self;
        let is_solid = labels.is_solid() || tile.is_some_and(|it| !it.info.shapes.is_empty());
        let label = labels.class.as_deref().or(*name).unwrap_or("");
        // A route or a waypoint clears no way for itself, and a `river lane` is no river.
        let is_route = figure.is_stroke()
            && labels.declared.is_none()
            && (named.is_some_and(Tile::is_walkable) || ends_with_any(label, ROUTES));
        solidified(named.filter(|_| !is_route), is_solid).filter(|_| shape.form != Form::Text)
    }
}

/// The terrain that an object paints.
struct Paint<'n> {
    node: &'n Node,
    figures: Vec<(Figure, Option<Tile>)>,
    /// How far down the screen a tile object stands.
    depth: Option<Real>,
    /// Whether it may be a closed route rather than a piece of ground.
    is_loop: bool,
}

pub(super) struct ObjectReader<'a, 'n> {
    pub(super) layout: &'a Layout,
    pub(super) layer: &'a Layer<'n>,
    pub(super) canvas: &'a mut Canvas<'n>,
    pub(super) warnings: &'a mut MapWarnings,
}

impl<'a, 'n> ObjectReader<'a, 'n> {
    pub(super) fn run(mut self, files: &mut Files<'_>) -> Result<(), InputError> {
        let mut paints = Vec::new();
        for node in self.layer.node.all("object") {
            if self.layer.is_verbatim && self.add_verbatim(node)? {
                continue;
            }
            let (template, marks) = (files.template(node)?, self.canvas.marks());
            let object = self.read(node, template.as_deref())?;
            let paint = self.add(&object)?;
            if object.is_hidden && (paint.is_some() || self.canvas.marks() > marks) {
                let layer = quoted(self.layer.name);
                self.warnings.add(node, format!("hidden objects on the layer {layer} still count"));
            }
            paints.extend(paint);
        }
        for Paint { node, figures, is_loop, .. } in self.in_drawing_order(paints) {
            for (figure, terrain) in figures {
                let Some(terrain) = terrain else { continue };
                if self.canvas.paint_figure(node, &figure, terrain)? && is_loop {
                    let cause = "a path that is a closed shape makes ground of all inside it";
                    self.warnings
                        .add(node, format!("{cause}; for a route, give it the class `lane`"));
                }
            }
        }
        Ok(())
    }

    /// Returns whether the object is in that form.
    fn add_verbatim(&mut self, node: &Node) -> Result<bool, InputError> {
        let to_screen = self.layout.projection.objects_to_screen();
        let figure = Shape::read(node, None)?.figure(to_screen, self.layout.to_cells(self.layer));
        let Some(object) = verbatim::object(node, Cell::of(figure.anchor)) else {
            return Ok(false);
        };
        self.canvas.place_verbatim(node, object).map(|()| true)
    }

    /// A tile object hides those above it on the screen. Shapes hide nothing, so they keep their places.
    fn in_drawing_order(&self, paints: Vec<Paint<'n>>) -> Vec<Paint<'n>> {
        if self.layer.node.is("draworder", "index") {
            return paints;
        }
        let are_tiles: Vec<_> = paints.iter().map(|paint| paint.depth.is_some()).collect();
        let (mut tiles, shapes): (Vec<_>, Vec<_>) =
            paints.into_iter().partition(|it| it.depth.is_some());
        tiles.sort_by_key(|paint| paint.depth);
        let mut lists = [shapes.into_iter(), tiles.into_iter()];
        are_tiles.into_iter().filter_map(|is_tile| lists[usize::from(is_tile)].next()).collect()
    }

    fn read<'t>(
        &mut self,
        node: &'n Node,
        template: Option<&'t Template>,
    ) -> Result<Object<'t, 'n>, InputError>
    where
        'a: 't,
        'n: 't,
    {
        let base = template.map(Template::object);
        let (mut palette, mut gid) = (&self.layout.palette, node.number("gid", Some(0))?);
        let mut labels = Labels::read(node)?;
        if let Some(template) = template {
            labels = labels.over(&template.labels);
            self.canvas.spend_bytes(node, template.object().weight())?;
            if Palette::is_blank(gid) {
                (palette, gid) = (&template.palette, template.object().number("gid", Some(0))?);
            }
        }
        let tile = palette.find(gid).filter(|_| !Palette::is_blank(gid));
        if let Some(tile) = tile {
            labels = labels.over(&tile.info.labels);
            self.canvas.spend(node, tile.info.weight())?;
        } else if !Palette::is_blank(gid) {
            self.warnings
                .add(node, format!("tile {gid} is in no tileset, and is read as a rectangle"));
        }
        let shape = Shape::read(node, base)?;
        self.canvas.spend(node, labels.weight() + 8 * shape.weight())?;
        let is_visible = node.flag("visible").or_else(|| base?.flag("visible"));
        let name = node.get("name").or_else(|| base?.get("name"));
        Ok(Object { node, name, labels, shape, tile, is_hidden: is_visible == Some(false) })
    }

    /// Places an object if it has a kind, and returns what it paints.
    fn add(&mut self, object: &Object<'_, 'n>) -> Result<Option<Paint<'n>>, InputError> {
        let Object { node, name, labels, shape, tile, .. } = object;
        let (projection, to_cells) = (self.layout.projection, self.layout.to_cells(self.layer));
        let picture = tile.map(|tile| Picture::of_object(tile, projection, shape, to_cells));
        let to_screen = projection.objects_to_screen();
        let figure =
            picture.as_ref().map_or_else(|| shape.figure(to_screen, to_cells), Picture::base);

        let (class, is_text) = (labels.class.as_deref(), shape.form == Form::Text);
        let known = match class {
            Some(class) => kind_named(class),
            None => name.and_then(kind_named).or(self.layer.kind.filter(|_| !is_text)),
        };
        let is_neutral = || match class {
            Some(class) => names_neutral(class),
            None => name.is_some_and(names_neutral) || self.layer.is_neutral,
        };
        let neutral = (labels.has_unit() && is_neutral()).then_some(MapObject::NEUTRAL);
        if let Some(kind) = known.or(neutral) {
            return self.place(object, kind, Cell::of(figure.anchor), &figure).map(|()| None);
        }
        let own = labels.terrain().or(tile.and_then(|it| it.info.brushed()));
        let terrain = own.or(self.layer.terrain.filter(|_| class.is_none())).filter(|_| !is_text);
        let closed = object.painted(&figure, terrain);
        let has_height = !is_text && self.paint_height(object, &figure)?;
        if closed.is_none() && !is_text && !has_height {
            self.check_idle(object, &figure, terrain);
        }
        let label = class.or(*name);
        if closed.is_none() || terrain.is_none() {
            // A route with no name goes by that of its layer.
            if let Some(kind) = label.or(terrain.map(|_| self.layer.name)) {
                self.place_marker(object, kind, &figure)?;
            }
        } else if let Some((label, meant)) = label.zip(label.and_then(kind_resembled)) {
            let label = quoted(label);
            self.warnings.add(node, format!("{label} is read as terrain; did you mean `{meant}`?"));
        }
        if closed.is_none() {
            return Ok(None);
        }
        Ok(Some(Paint {
            node,
            depth: tile.map(|_| to_screen.apply(shape.at).y),
            is_loop: tile.is_none() && labels.declared.is_none() && self.is_called(object, ROUTES),
            figures: picture
                .map_or_else(|| vec![(figure, closed)], |it| it.paints(terrain, closed)),
        }))
    }

    /// Returns whether the object has painted a level or a ramp. Only an area can.
    fn paint_height(
        &mut self,
        object: &Object<'_, '_>,
        figure: &Figure,
    ) -> Result<bool, InputError> {
        let Object { node, name, labels, tile, .. } = object;
        let mut height = labels.height().or(tile.map(|it| it.info.height).unwrap_or_default());
        if labels.class.is_none() {
            height = height.or(self.layer.height);
        }
        if figure.is_stroke() {
            return Ok(false);
        }
        self.warnings.check_level(node, labels);
        if !height.is_silent() {
            return self.canvas.paint_figure_height(node, figure, height).map(|()| true);
        }
        if let Some(name) =
            name.filter(|it| labels.class.is_none() && !Height::named(it).is_silent())
        {
            let cause = format!("the object {} changes no height", quoted(name));
            self.warnings.add(node, format!("{cause}; that goes in its class, not its name"));
        }
        Ok(false)
    }

    /// Whether one of `words` is in an object's class, or else in the name of its layer.
    fn is_called(&self, object: &Object<'_, '_>, words: &[&str]) -> bool {
        mentions(&object.labels.class.clone().unwrap_or_else(|| quoted(self.layer.name)), words)
    }

    /// Remarks on an object that paints nothing, if it may have been meant to.
    fn check_idle(&mut self, object: &Object<'_, 'n>, figure: &Figure, terrain: Option<Tile>) {
        let Object { node, name, labels, tile, .. } = object;
        self.warnings.check_properties(node, labels);
        if let Some(tile) = tile {
            self.warnings.check_plain_tile(node, *tile);
        }
        if terrain.is_some() {
            if self.is_called(object, CROSSINGS) {
                let advice = "draw a rectangle, or give it a `terrain` property";
                self.warnings.add(node, format!("a line or a point opens no crossing; {advice}"));
            }
        } else if labels.class.is_some() {
            if figure.points().len() > 1 && !self.is_called(object, ROUTES) {
                self.warnings.check_class(node, labels);
            }
        } else if let Some(name) = name {
            let is_closed = terrain_named(name).is_some_and(|it| !it.is_walkable());
            if is_closed && figure.points().len() > 1 && !mentions(name, ROUTES) {
                let cause = format!("the object {} blocks nothing", quoted(name));
                self.warnings
                    .add(node, format!("{cause}; a terrain goes in its class, not its name"));
            }
        } else if tile.is_none() {
            let cause = format!("objects on the layer {} are passed over", quoted(self.layer.name));
            self.warnings.add(node, format!("{cause}; give them a name or a class"));
        }
    }

    /// Keeps an object that only the rules or a custom game may know, if any of it is on the map.
    fn place_marker(
        &mut self,
        object: &Object<'_, 'n>,
        kind: &str,
        figure: &Figure,
    ) -> Result<(), InputError> {
        let (map, Cell { x, y }) = (self.canvas.bounds(), Cell::of(figure.anchor));
        let is_text = object.shape.form == Form::Text;
        if map.contains(Cell::new(x, y)) || !is_text && figure.reaches(map) {
            let at = Cell::new(x.clamp(0, map.width - 1), y.clamp(0, map.height - 1));
            return self.place(object, kind, at, figure);
        }
        if !is_text {
            let kind = quoted(kind);
            self.warnings.add(object.node, format!("the {kind} outside the map is passed over"));
        }
        Ok(())
    }

    fn place(
        &mut self,
        object: &Object<'_, 'n>,
        kind: &str,
        at: Cell,
        figure: &Figure,
    ) -> Result<(), InputError> {
        let mut properties = describe(figure);
        properties.extend(object.name.map(|name| ("name".into(), name.into())));
        // An object's own name and size say more than its tile's properties, and less than its own.
        let inherited = object.tile.map_or(0, |tile| tile.info.labels.properties.len());
        let (inherited, own) = object.labels.properties.split_at(inherited);
        self.canvas.place(object.node, kind, at, &[inherited, &properties, own].concat())
    }
}

/// Keeps the lanes and zones that a custom game may want, in cells.
fn describe(figure: &Figure) -> Vec<(String, String)> {
    let listed = |key: &str| {
        let points: Vec<_> =
            figure.points().iter().map(|at| format!("{},{}", at.x, at.y)).collect();
        (key.into(), points.join(" "))
    };
    let mut sides = figure.points().windows(2);
    let is_upright = sides.all(|ends| ends[0].x == ends[1].x || ends[0].y == ends[1].y);
    match (figure.size, figure.points()) {
        (Some(size), _) => {
            let size =
                [("width".into(), size.x.to_string()), ("height".into(), size.y.to_string())];
            let has_outline = !is_upright && !figure.is_small();
            size.into_iter().chain(has_outline.then(|| listed("outline"))).collect()
        }
        (None, [_]) => Vec::new(),
        (None, _) => vec![listed("points")],
    }
}
