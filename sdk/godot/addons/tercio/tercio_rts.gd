class_name TercioRts
extends TercioMatch
## A match of the built-in RTS. Places are in cells, and y is z in 3D.

## The terrain of a cell.
enum Tile { GROUND, SHALLOWS, WATER, TREE, CLIFF, RAMP, LEDGE }
## What the viewer knows of a cell.
enum Fog { UNEXPLORED, EXPLORED, VISIBLE }

## The [member viewer] that is this player.
const OWN_SEAT := -1
## The [member viewer] that sees everything.
const NO_FOG := -2

## The colour of each seat in a [MultiMesh]. Further seats get colours too.
@export var colors := PackedColorArray(
	[Color.CRIMSON, Color.ROYAL_BLUE, Color.TURQUOISE, Color.PURPLE, Color.GOLD, Color.DARK_ORANGE]
)
## How high each level of the map is in 3D.
@export var level_height := 1.0

## The seat whose view is read and whose orders are given.
var viewer := OWN_SEAT:
	set(seat):
		viewer = seat
		_forget()

var _units := TercioUnits.new()
var _are_units_read := false


## The units and buildings in sight. Each call gives the same object, brought up to date.
func get_units() -> TercioUnits:
	if not _has_loaded:
		_units = TercioUnits.new()
	elif not _are_units_read:
		_session.read_units(_viewing_seat(), _units)
		_are_units_read = _result() == OK
	return _units


## Gives a [MultiMesh] an instance for each unit of a type, or by default for all.
func fill_multimesh(multimesh: MultiMesh, type: int = -1) -> void:
	var is_3d := multimesh.transform_format == MultiMesh.TRANSFORM_3D
	var units := get_units()
	var buffer := (
		units.get_buffer_3d(type, colors, level_height)
		if is_3d
		else units.get_buffer_2d(type, colors)
	)
	if not (multimesh.use_colors and multimesh.use_custom_data):
		multimesh.instance_count = 0
		multimesh.use_colors = true
		multimesh.use_custom_data = true
	@warning_ignore("integer_division")
	var count := buffer.size() / (20 if is_3d else 16)
	if multimesh.instance_count != count:
		multimesh.instance_count = count
	if count > 0:
		multimesh.buffer = buffer


## Gives an order, such as [code]order("move", ids, {to = Vector2(30, 12)})[/code].
func order(verb: String, ids: PackedInt64Array = [], details: Dictionary = {}) -> Error:
	_session.order(viewer, verb, ids, details)
	return _result()


## The id of the unit at a place, which is a [Vector2] or a [Vector3], or -1.
func pick(at: Variant) -> int:
	var ids: PackedInt64Array = _checked(_session.pick(_viewing_seat(), at, null), [])
	return ids[0] if ids else -1


## The ids that a drag between two places selects.
func pick_box(from: Variant, to: Variant) -> PackedInt64Array:
	return _checked(_session.pick(_viewing_seat(), from, to), [])


## Why the viewer cannot build that there now, or nothing if it can.
func get_building_refusal(unit: String, at: Variant) -> String:
	var refusal: Variant = _session.building_refusal(_viewing_seat(), unit, at)
	return refusal if _result() == OK else error_message


## The [enum Tile] of each cell, row by row.
func get_terrain() -> PackedByteArray:
	return _checked(_session.cells(_viewing_seat(), "terrain"), [])


## The [enum Fog] of each cell, row by row.
func get_fog() -> PackedByteArray:
	return _checked(_session.cells(_viewing_seat(), "fog"), [])


## The level of each cell, row by row.
func get_levels() -> PackedByteArray:
	return _checked(_session.cells(_viewing_seat(), "levels"), [])


## The map's name and size, the tick, and where the seats start.
func get_world() -> Dictionary:
	return _look("world", 0, {})


## A seat's stock and supply; by default the viewer's.
func get_player(seat: int = OWN_SEAT) -> Dictionary:
	return _look("player", _viewing_seat() if seat < 0 else seat, {})


## One unit in detail. It is empty if the unit is not in sight.
func get_unit(id: int) -> Dictionary:
	return _look("unit", id, {})


## The rules of each type, in the order of [member TercioUnits.types].
func get_unit_types() -> Array:
	return _look("unit_types", 0, [])


## The remembered buildings, and the projectiles and items in sight.
func get_things() -> Dictionary:
	return _look("things", 0, {})


## What a custom game shows to the viewer.
func get_widgets() -> Array:
	return _look("widgets", 0, [])


func _look(fact: String, about: int, otherwise: Variant) -> Variant:
	return _checked(_session.look(_viewing_seat(), fact, about), otherwise)


func _open(source: String, place: String, options: Dictionary) -> Error:
	_units = TercioUnits.new()
	return super(source, place, options)


func _forget() -> void:
	_are_units_read = false


func _viewing_seat() -> int:
	return get_seat() if viewer == OWN_SEAT else viewer
