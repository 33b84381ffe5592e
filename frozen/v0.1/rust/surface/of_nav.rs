mod nav_Body_ {
    use super::super::*;
    const MIN_RADIUS: math::Fx = <nav::Body>::MIN_RADIUS;
    const MAX_RADIUS: math::Fx = <nav::Body>::MAX_RADIUS;
    const MAX_PACE: math::Fx = <nav::Body>::MAX_PACE;
    fn new(radius: math::Fx, team: u8, flies: bool) -> nav::Body { <nav::Body>::new(radius, team, flies) }
    fn walk(it: &mut nav::Body, way: math::Offset, length: math::Fx, pace: math::Fx) { <nav::Body>::walk(it, way, length, pace) }
    fn pass(it: &mut nav::Body) { <nav::Body>::pass(it) }
    fn face(it: &mut nav::Body, way: math::Offset, length: math::Fx) { <nav::Body>::face(it, way, length) }
    fn stand(it: &mut nav::Body, firm: bool) { <nav::Body>::stand(it, firm) }
    fn take_contacts(it: &mut nav::Body) -> nav::Contacts { <nav::Body>::take_contacts(it) }
    fn stance(it: &nav::Body) -> nav::Stance { <nav::Body>::stance(it) }
    fn heading(it: &nav::Body) -> math::Offset { <nav::Body>::heading(it) }
    fn size_for(radius: math::Fx) -> u8 { <nav::Body>::size_for(radius) }
    fn is_valid(it: &nav::Body) -> bool { <nav::Body>::is_valid(it) }
    fn traits() { fn is<X: Clone + Debug + Default + DeserializeOwned + PartialEq + Serialize + Copy + Eq + Send + Sync>() {} is::<nav::Body>() }
}
mod nav_Cell_ {
    use super::super::*;
    fn fields(it: nav::Cell) { let _: i32 = it.x; let _: i32 = it.y; }
    fn literal(it: nav::Cell) -> nav::Cell { nav::Cell { x: it.x, y: it.y } }
    const fn new(x: i32, y: i32) -> nav::Cell { <nav::Cell>::new(x, y) }
    const fn of(pos: math::Pos) -> nav::Cell { <nav::Cell>::of(pos) }
    const fn centre(it: nav::Cell) -> math::Pos { <nav::Cell>::centre(it) }
    const fn distance_squared(it: nav::Cell, other: nav::Cell) -> u64 { <nav::Cell>::distance_squared(it, other) }
    fn traits() { fn is<X: Clone + Debug + Default + DeserializeOwned + Display + Hash + Ord + PartialEq + PartialOrd + Serialize + Copy + Eq + Send + Sync>() {} is::<nav::Cell>() }
    fn traits2() { fn is<X: From<nav::Cell>>() {} is::<math::Pos>() }
}
mod nav_Contacts_ {
    use super::super::*;
    fn resting_friend(it: nav::Contacts) -> bool { <nav::Contacts>::resting_friend(it) }
    fn walking_friend(it: nav::Contacts) -> bool { <nav::Contacts>::walking_friend(it) }
    fn flanks(it: nav::Contacts) -> [bool; 2] { <nav::Contacts>::flanks(it) }
    fn obstacle(it: nav::Contacts) -> bool { <nav::Contacts>::obstacle(it) }
    fn traits() { fn is<X: Clone + Debug + Default + DeserializeOwned + PartialEq + Serialize + Copy + Eq + Send + Sync>() {} is::<nav::Contacts>() }
}
mod nav_Crowd_ {
    use super::super::*;
    fn step(it: &mut nav::Crowd, workers: &nav::Workers, ground: &nav::Ground, positions: &mut [math::Pos], bodies: &mut [nav::Body]) { <nav::Crowd>::step(it, workers, ground, positions, bodies) }
    fn last_step(it: &nav::Crowd, slot: usize) -> math::Offset { <nav::Crowd>::last_step(it, slot) }
    fn traits() { fn is<X: Default + Send + Sync>() {} is::<nav::Crowd>() }
}
mod nav_Grid_ {
    use super::super::*;
    const MAX_SIDE: i32 = <nav::Grid>::MAX_SIDE;
    fn closed(width: i32, height: i32) -> nav::Grid { <nav::Grid>::closed(width, height) }
    fn open(width: i32, height: i32) -> nav::Grid { <nav::Grid>::open(width, height) }
    fn from_fn(width: i32, height: i32, is_open: impl FnMut(i32, i32) -> bool) -> nav::Grid { <nav::Grid>::from_fn(width, height, is_open) }
    fn width(it: &nav::Grid) -> i32 { <nav::Grid>::width(it) }
    fn height(it: &nav::Grid) -> i32 { <nav::Grid>::height(it) }
    fn bounds(it: &nav::Grid) -> nav::Rect { <nav::Grid>::bounds(it) }
    fn is_open(it: &nav::Grid, x: i32, y: i32) -> bool { <nav::Grid>::is_open(it, x, y) }
    fn is_all_open(it: &nav::Grid, rect: nav::Rect) -> bool { <nav::Grid>::is_all_open(it, rect) }
    fn set(it: &mut nav::Grid, x: i32, y: i32, open: bool) { <nav::Grid>::set(it, x, y, open) }
    fn fill(it: &mut nav::Grid, rect: nav::Rect, open: bool) { <nav::Grid>::fill(it, rect, open) }
    fn traits() { fn is<X: Clone + Debug + PartialEq + Eq + Send + Sync>() {} is::<nav::Grid>() }
}
mod nav_Ground_ {
    use super::super::*;
    const MAX_SIZE: u8 = <nav::Ground>::MAX_SIZE;
    fn new(grid: &nav::Grid, largest_size: u8) -> nav::Ground { <nav::Ground>::new(grid, largest_size) }
    fn block(it: &mut nav::Ground, rect: nav::Rect) { <nav::Ground>::block(it, rect) }
    fn unblock(it: &mut nav::Ground, rect: nav::Rect) { <nav::Ground>::unblock(it, rect) }
    fn is_free(it: &nav::Ground, rect: nav::Rect) -> bool { <nav::Ground>::is_free(it, rect) }
    fn layer<'s>(it: &'s nav::Ground, size: u8) -> &'s nav::Grid { <nav::Ground>::layer(it, size) }
    fn fits(it: &nav::Ground, size: u8, pos: math::Pos) -> bool { <nav::Ground>::fits(it, size, pos) }
    fn clear_line(it: &nav::Ground, size: u8, from: math::Pos, to: math::Pos) -> bool { <nav::Ground>::clear_line(it, size, from, to) }
    fn connected(it: &nav::Ground, size: u8, from: math::Pos, to: math::Pos) -> bool { <nav::Ground>::connected(it, size, from, to) }
    fn nearest_fit(it: &nav::Ground, size: u8, pos: math::Pos) -> Option<math::Pos> { <nav::Ground>::nearest_fit(it, size, pos) }
    fn nearest_reachable(it: &nav::Ground, size: u8, from: math::Pos, goal: math::Pos) -> math::Pos { <nav::Ground>::nearest_reachable(it, size, from, goal) }
    fn route(it: &nav::Ground, search: &mut nav::Search, size: u8, from: math::Pos, goal: math::Pos, out: &mut Vec<math::Pos>) -> u32 { <nav::Ground>::route(it, search, size, from, goal, out) }
    fn traits() { fn is<X: Clone + Debug + PartialEq + Eq + Send + Sync>() {} is::<nav::Ground>() }
}
mod nav_Pathfinder_ {
    use super::super::*;
    fn new(grid: &nav::Grid) -> nav::Pathfinder { <nav::Pathfinder>::new(grid) }
    fn find<'a>(it: &nav::Pathfinder, search: &'a mut nav::Search, start: nav::Cell, goal: nav::Cell) -> Option<&'a [nav::Cell]> { <nav::Pathfinder>::find(it, search, start, goal) }
    fn traits() { fn is<X: Clone + Debug + Send + Sync>() {} is::<nav::Pathfinder>() }
}
mod nav_Rect_ {
    use super::super::*;
    fn fields(it: nav::Rect) { let _: i32 = it.x; let _: i32 = it.y; let _: i32 = it.width; let _: i32 = it.height; }
    fn literal(it: nav::Rect) -> nav::Rect { nav::Rect { x: it.x, y: it.y, width: it.width, height: it.height } }
    const fn new(x: i32, y: i32, width: i32, height: i32) -> nav::Rect { <nav::Rect>::new(x, y, width, height) }
    const fn around(centre: nav::Cell, size: i32) -> nav::Rect { <nav::Rect>::around(centre, size) }
    const fn right(it: nav::Rect) -> i32 { <nav::Rect>::right(it) }
    const fn bottom(it: nav::Rect) -> i32 { <nav::Rect>::bottom(it) }
    const fn is_empty(it: nav::Rect) -> bool { <nav::Rect>::is_empty(it) }
    const fn contains(it: nav::Rect, cell: nav::Cell) -> bool { <nav::Rect>::contains(it, cell) }
    const fn centre(it: nav::Rect) -> math::Pos { <nav::Rect>::centre(it) }
    const fn grown(it: nav::Rect, margin: i32) -> nav::Rect { <nav::Rect>::grown(it, margin) }
    fn intersection(it: nav::Rect, other: nav::Rect) -> nav::Rect { <nav::Rect>::intersection(it, other) }
    fn cells(it: nav::Rect) -> impl Iterator<Item = nav::Cell> + Clone { <nav::Rect>::cells(it) }
    fn border(it: nav::Rect) -> impl Iterator<Item = nav::Cell> + Clone { <nav::Rect>::border(it) }
    fn traits() { fn is<X: Clone + Debug + Default + DeserializeOwned + Hash + PartialEq + Serialize + Copy + Eq + Send + Sync>() {} is::<nav::Rect>() }
}
mod nav_Search_ {
    use super::super::*;
    fn traits() { fn is<X: Clone + Debug + Default + Send + Sync>() {} is::<nav::Search>() }
}
mod nav_Stance_ {
    use super::super::*;
    fn variants(it: nav::Stance) { match it {
        nav::Stance::Absent => {}
        nav::Stance::Resting => {}
        nav::Stance::Firm => {}
        nav::Stance::Moving => {}
        nav::Stance::Passing => {}
        _ => {}
    } }
    fn is_moving(it: nav::Stance) -> bool { <nav::Stance>::is_moving(it) }
    fn traits() { fn is<X: Clone + Debug + Default + DeserializeOwned + PartialEq + Serialize + Copy + Eq + Send + Sync>() {} is::<nav::Stance>() }
}
mod nav_Workers_ {
    use super::super::*;
    const MAX_THREADS: usize = <nav::Workers>::MAX_THREADS;
    fn with_threads(it: nav::Workers, count: usize) -> nav::Workers { <nav::Workers>::with_threads(it, count) }
    fn threads(it: &nav::Workers) -> usize { <nav::Workers>::threads(it) }
    fn traits() { fn is<X: Clone + Debug + Default + Send + Sync>() {} is::<nav::Workers>() }
}
