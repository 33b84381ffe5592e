extends Camera3D
## Turns the mouse and the keys into a view, a selection and orders.

var _selected: PackedInt64Array = []
var _placing := ""
var _drag_start: Vector2
var _size: Vector2i
var _levels: PackedByteArray
var _rings := MultiMesh.new()

@onready var _rts: TercioRts = %Rts


func _ready() -> void:
	var ring := TorusMesh.new()
	ring.inner_radius = 0.85
	_rings.transform_format = MultiMesh.TRANSFORM_3D
	_rings.mesh = ring
	var instance := MultiMeshInstance3D.new()
	instance.multimesh = _rings
	instance.top_level = true
	add_child(instance)
	_rts.started.connect(_look_at_home)


func _process(delta: float) -> void:
	var way := Input.get_vector("ui_left", "ui_right", "ui_up", "ui_down")
	position += Vector3(way.x, 0, way.y) * position.y * delta
	var units := _rts.get_units()
	var rows := Array(_selected).map(func(id: int) -> int: return units.ids.find(id))
	rows = rows.filter(func(row: int) -> bool: return row >= 0)
	_rings.instance_count = rows.size()
	for index: int in rows.size():
		var at := units.positions[rows[index]]
		var size := 3.0 if units.flags[rows[index]] & TercioUnits.BUILDING else 0.7
		var ring := Basis.from_scale(Vector3(size, 1, size))
		_rings.set_instance_transform(index, Transform3D(ring, Vector3(at.x, _height(at), at.y)))


func _unhandled_input(event: InputEvent) -> void:
	if _rts.phase != TercioMatch.Phase.RUNNING:
		return
	if event is InputEventMouseMotion:
		%Band.position = _drag_start.min(event.position)
		%Band.size = (_drag_start - event.position).abs()
	elif event is InputEventMouseButton and event.button_index == MOUSE_BUTTON_LEFT:
		%Band.visible = event.pressed
		if event.pressed:
			_drag_start = event.position
			%Band.size = Vector2.ZERO
		else:
			_select(_ground_under(_drag_start), _ground_under(event.position))
	elif event is InputEventMouseButton and event.pressed:
		if event.button_index == MOUSE_BUTTON_RIGHT and _rts.get_seat() >= 0:
			_command(_ground_under(event.position), event.shift_pressed)
		elif event.button_index == MOUSE_BUTTON_WHEEL_UP and position.y > 10:
			translate(Vector3.FORWARD * 3)
		elif event.button_index == MOUSE_BUTTON_WHEEL_DOWN and position.y < 120:
			translate(Vector3.BACK * 3)


func _look_at_home() -> void:
	_size = Vector2i(_rts.get_world().width, _rts.get_world().height)
	_levels = _rts.get_levels()
	var own := _rts.get_units().owners.find(_rts.get_seat())
	var home := _rts.get_units().positions[own] if own >= 0 else Vector2(20, 20)
	position = Vector3(home.x, 0, home.y) + basis.z * 45
	_show_card([])


func _select(from: Vector2, to: Vector2) -> void:
	if _placing:
		_rts.order("build", _selected, {unit = _placing, to = to})
		_placing = ""
	elif from.distance_to(to) > 0.5:
		_show_card(_rts.pick_box(from, to))
	else:
		_show_card([_rts.pick(to)])


# The card has a button for each thing that the selection trains or builds.
func _show_card(ids: PackedInt64Array) -> void:
	_selected = ids
	_placing = ""
	for button: Node in %Card.get_children():
		button.queue_free()
	var first := _rts.get_unit(ids[0]) if ids else {}
	for rules: Dictionary in _rts.get_unit_types():
		if first.get("owner") == _rts.get_seat() and first.type == rules.name:
			for unit: String in rules.trains:
				_add_button("Train " + unit, _rts.order.bind("train", ids, {unit = unit}))
			for unit: String in rules.builds:
				_add_button("Build " + unit, func() -> void: _placing = unit)


func _add_button(text: String, action: Callable) -> void:
	var button := Button.new()
	button.text = text
	button.focus_mode = Control.FOCUS_NONE
	button.pressed.connect(action)
	%Card.add_child(button)


func _command(at: Vector2, queue: bool) -> void:
	var target := _rts.get_unit(_rts.pick(at))
	var row := _rts.get_units().ids.find(target.get("id", -1))
	var cell := _cell(at)
	if target.get("gold_left") != null:
		_rts.order("mine", _selected, {target = target.id, queue = queue})
	elif row >= 0 and _rts.get_units().flags[row] & TercioUnits.HOSTILE:
		_rts.order("attack", _selected, {target = target.id, queue = queue})
	elif _rts.get_terrain()[cell] == TercioRts.Tile.TREE:
		_rts.order("chop", _selected, {to = at, queue = queue})
	else:
		_rts.order("attack_move", _selected, {to = at, queue = queue})


func _ground_under(pixel: Vector2) -> Vector2:
	var ray := project_ray_normal(pixel)
	var at := Vector2.ZERO
	var height := 0.0
	# The second round allows for the level that the first has found.
	for _round: int in 2:
		var point := position + ray * (height - position.y) / ray.y
		at = Vector2(point.x, point.z)
		height = _height(at)
	return at


func _height(at: Vector2) -> float:
	return _levels[_cell(at)] * _rts.level_height


func _cell(at: Vector2) -> int:
	var cell := Vector2i(at).clamp(Vector2i.ZERO, _size - Vector2i.ONE)
	return cell.y * _size.x + cell.x
