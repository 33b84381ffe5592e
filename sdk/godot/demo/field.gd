extends Node3D
## Draws the ground, the trees and the units.

var _ground := ShaderMaterial.new()
var _paint := ShaderMaterial.new()
var _size: Vector2i
var _terrain: PackedByteArray
var _trees: MultiMesh
var _blocks: MultiMesh
var _armies: Array[MultiMesh] = []

@onready var _rts: TercioRts = %Rts


func _ready() -> void:
	_ground.shader = preload("ground.gdshader")
	_paint.shader = preload("unit.gdshader")
	_rts.started.connect(_set_the_scene)


func _process(_delta: float) -> void:
	visible = _rts.get_units().size() > 0
	if not visible:
		return
	for type: int in _armies.size():
		_rts.fill_multimesh(_armies[type], type)
	_ground.set_shader_parameter("fog", _texture(_rts.get_fog()))
	var terrain := _rts.get_terrain()
	if terrain != _terrain:
		_terrain = terrain
		_ground.set_shader_parameter("terrain", _texture(terrain))
		_raise_scenery()


func _set_the_scene() -> void:
	for child: Node in get_children():
		child.queue_free()
	_size = Vector2i(_rts.get_world().width, _rts.get_world().height)
	_terrain = []
	var tree := CylinderMesh.new()
	tree.top_radius = 0
	tree.radial_segments = 6
	tree.rings = 0
	_trees = _add(tree, _ground, 1.0)
	_blocks = _add(BoxMesh.new(), _ground, 0.0)
	_armies.assign(_rts.get_unit_types().map(_add_army))


func _add_army(rules: Dictionary) -> MultiMesh:
	var box := BoxMesh.new()
	if rules.footprint > 0:
		box.size = Vector3(0.9, 0.5, 0.9) * rules.footprint
	else:
		box.size = Vector3(1.0, 3.0, 1.6) * rules.radius
	return _add(box, _paint, box.size.y / 2 + (3.0 if rules.flies else 0.0))


func _add(mesh: Mesh, material: Material, lift: float) -> MultiMesh:
	var instance := MultiMeshInstance3D.new()
	instance.multimesh = MultiMesh.new()
	instance.multimesh.transform_format = MultiMesh.TRANSFORM_3D
	instance.multimesh.mesh = mesh
	instance.material_override = material
	instance.position.y = lift
	add_child(instance)
	return instance.multimesh


# One flat block is the ground, and each cliff or raised cell is another.
func _raise_scenery() -> void:
	var levels := _rts.get_levels()
	var trees: Array[Transform3D] = []
	var blocks: Array[Transform3D] = [_block(Rect2(Vector2.ZERO, _size), 0.0)]
	for y: int in _size.y:
		for x: int in _size.x:
			var tile := _terrain[y * _size.x + x]
			var height := levels[y * _size.x + x] * _rts.level_height
			if tile == TercioRts.Tile.TREE:
				trees.append(Transform3D(Basis(), Vector3(x + 0.5, height, y + 0.5)))
			height += 1.2 if tile == TercioRts.Tile.CLIFF else 0.0
			if height > 0:
				blocks.append(_block(Rect2(x, y, 1, 1), height))
	_place(_trees, trees)
	_place(_blocks, blocks)


func _block(area: Rect2, top: float) -> Transform3D:
	var centre := Vector3(area.get_center().x, (top - 1) / 2, area.get_center().y)
	return Transform3D(Basis.from_scale(Vector3(area.size.x, top + 1, area.size.y)), centre)


func _place(multimesh: MultiMesh, transforms: Array[Transform3D]) -> void:
	multimesh.instance_count = transforms.size()
	for index: int in transforms.size():
		multimesh.set_instance_transform(index, transforms[index])


func _texture(cells: PackedByteArray) -> Texture2D:
	var image := Image.create_from_data(_size.x, _size.y, false, Image.FORMAT_R8, cells)
	return ImageTexture.create_from_image(image)
