extends SceneTree
## Measures handing 10,000 units to a MultiMesh, beside simulating their tick.

const TICKS := 600


func _initialize() -> void:
	var map := FileAccess.open("user://open.map", FileAccess.WRITE)
	map.store_string(
		"type octile\nheight 320\nwidth 320\nmap\n" + (".".repeat(320) + "\n").repeat(320)
	)
	map.close()
	var rts := TercioRts.new()
	rts.skirmish(
		{map = "user://open.map", seats = [{}, {}], army = 5000, seed = 7, ticks_per_turn = 1}
	)
	rts.step()
	for seat: int in 2:
		rts.viewer = seat
		rts.order(
			"attack_move", rts.pick_box(Vector2.ZERO, Vector2(320, 320)), {to = Vector2(160, 160)}
		)
	rts.viewer = TercioRts.NO_FOG

	var multimesh := MultiMesh.new()
	multimesh.transform_format = MultiMesh.TRANSFORM_3D
	var simulating := 0.0
	var handing := 0.0
	for _tick: int in TICKS:
		var began := Time.get_ticks_usec()
		# The node's own `step` would count its signals as simulation.
		rts._session.step()
		var stepped := Time.get_ticks_usec()
		rts._forget()
		rts.fill_multimesh(multimesh)
		simulating += stepped - began
		handing += Time.get_ticks_usec() - stepped
	var figures := [
		multimesh.instance_count, simulating / TICKS, handing / TICKS, handing / simulating
	]
	print("%d units at the end: a tick %.0f µs, arrays and buffer %.0f µs, or %.2f ticks" % figures)
	rts.free()
	quit()
