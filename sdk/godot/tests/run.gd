extends SceneTree
## Runs each method whose name starts with "test_". TERCIO names the `tercio` command.

const Tag := preload("tag.gd")

var _failures := 0


class Counter:
	extends TercioGame

	func _start(state: Dictionary, tick: TercioTick) -> void:
		state.total = tick.get_setup()
		state.rolls = PackedInt32Array()

	func _tick(state: Dictionary, tick: TercioTick) -> void:
		for issued: Dictionary in tick.get_commands():
			if issued.command == "halve":
				state.total = [{half = 0.5}]
			elif issued.command == "peek":
				get_turn()
			elif issued.command == "roll":
				state.rolls.append(tick.roll(1, 1000))
				tick.emit(state.rolls[-1])


class Drifter:
	extends TercioGame
	var drifts_at := -1

	func _start(state: Dictionary, _first: TercioTick) -> void:
		state.units = [{health = 100}]

	func _tick(state: Dictionary, tick: TercioTick) -> void:
		if tick.get_number() == drifts_at:
			drifts_at = -1
			state.units[0].health -= 1


func _initialize() -> void:
	create_timer(240).timeout.connect(quit.bind(1))
	await process_frame
	for method: Dictionary in get_method_list():
		if method.name.begins_with("test_"):
			print(method.name)
			# An error in a script only ends its method, so each test returns true.
			check(await call(method.name), true)
			await process_frame
			for node: Node in root.get_children():
				node.free()
	print("%d checks failed" % _failures)
	quit(mini(_failures, 1))


func check(found: Variant, wanted: Variant) -> void:
	if typeof(found) != typeof(wanted) or found != wanted:
		_failures += 1
		push_error("found %s, and wanted %s" % [found, wanted])


## Checks that a call fails with a message that names the cause.
func check_refused(game: TercioMatch, attempt: Callable, cause: String) -> void:
	Engine.print_error_messages = false
	var result: Error = attempt.call()
	Engine.print_error_messages = true
	check([result, cause if cause in game.error_message else game.error_message], [FAILED, cause])


func added(node: Node) -> Node:
	root.add_child(node)
	return node


func heard(source: Signal) -> Array:
	var all := []
	source.connect(func(it: Variant = null) -> void: all.append(it))
	return all


func until(condition: Callable) -> void:
	while not condition.call():
		await process_frame


func own(rts: TercioRts, type: String) -> Array:
	return Array(rts.get_units().ids).filter(
		func(id: int) -> bool:
			return rts.get_unit(id).type == type and rts.get_unit(id).owner == rts.get_seat()
	)


## Starts the command, and returns its pid and its output.
func start(arguments: String) -> Dictionary:
	return OS.execute_with_pipe(OS.get_environment("TERCIO"), (arguments + " --json").split(" "))


func field(process: Dictionary, key: String) -> Variant:
	while process.stdio.get_error() == OK:
		var line: String = process.stdio.get_line()
		if '"%s":' % key in line:
			return JSON.parse_string(line)[key]
	return null


func test_a_skirmish_takes_orders_fills_a_multimesh_and_plays_again_as_a_replay() -> bool:
	var rts: TercioRts = added(TercioRts.new())
	var events := heard(rts.game_event)
	var ends := heard(rts.ended)
	check(rts.skirmish({seed = 7, seconds = 30.0}), OK)
	await rts.started
	var worker: int = own(rts, "worker")[0]
	var goal: Vector2 = rts.get_unit(worker).position + Vector2(0, 2)
	check(rts.pick(rts.get_unit(worker).position), worker)
	check(rts.order("move", [worker], {to = Vector3(goal.x, 9, goal.y)}), OK)
	check(rts.order("train", own(rts, "hall"), {unit = "worker"}), OK)
	check(rts.step(1000), false)
	check(events.filter(func(it: Dictionary) -> bool: return it.event == "trained").size(), 1)
	check(ends.map(func(it: Dictionary) -> String: return it.end), ["time_limit"])

	var units := rts.get_units()
	var row := units.ids.find(worker)
	check(units.positions[row].distance_to(goal) < 0.5, true)
	var buffer := units.get_buffer_3d(-1, rts.colors, 1.0).slice(row * 20)
	check(Vector2(buffer[3], buffer[11]), units.positions[row])
	check(
		Vector2(buffer[0], buffer[8]).is_equal_approx(Vector2.from_angle(units.facings[row])), true
	)
	check(Color(buffer[12], buffer[13], buffer[14]), rts.colors[0])
	var multimesh := MultiMesh.new()
	rts.fill_multimesh(multimesh, units.types[row])
	check(multimesh.instance_count, own(rts, "worker").size())
	check(rts.get_fog().size(), rts.get_world().width * rts.get_world().height)

	var final_hash := rts.get_hash()
	var path := rts.save_replay("user://skirmish.tercio")
	check([rts.verify(path).status, rts.verify(path).hash], ["ok", final_hash])
	check(rts.watch(path), OK)
	check([rts.step(1000), rts.get_hash(), ends.size()], [false, final_hash, 2])
	check([rts.seek(5), rts.step(), rts.get_turn()], [OK, true, 6])
	return true


func test_a_paused_tree_pauses_a_skirmish() -> bool:
	var rts: TercioRts = added(TercioRts.new())
	rts.skirmish()
	rts.add_child(Node.new())
	paused = true
	check(rts.get_child(0).can_process(), false)
	await create_timer(0.3).timeout
	check(rts.get_seconds(), 0.0)
	paused = false
	await until(func() -> bool: return rts.get_turn() > 0)
	return true


func test_a_refused_guest_draws_nothing_and_its_handler_may_start_another_match() -> bool:
	var games: Array[Node] = [added(TercioRts.new()), added(TercioRts.new())]
	games[0].host({password = "open sesame"})
	games[1].join(await games[0].invitation_changed)
	check("password" in await games[1].failed, true)
	check([games[1].get_units().size(), games[1].error_message], [0, ""])
	games[1].join(games[0].invitation)
	await games[1].news
	games[1].skirmish()
	await games[1].started
	check(games[1].phase, TercioMatch.Phase.RUNNING)
	return true


func test_rules_maps_and_custom_games_load_from_the_project() -> bool:
	var rts: TercioRts = added(TercioRts.new())
	check(
		rts.skirmish({map = "res://tests/game/map.tmx", rules = "res://tests/game/rules.toml"}), OK
	)
	check(rts.skirmish({custom = "res://tests/game"}), OK)
	rts.step(20)
	check(rts.get_widgets().is_empty(), false)
	return true


func test_a_slip_is_named_and_the_node_stays_usable() -> bool:
	var rts: TercioRts = added(TercioRts.new())
	var endless := []
	endless.append(endless)
	check_refused(rts, rts.order.bind("stop"), "there is no match")
	check_refused(rts, rts.skirmish.bind({sede = 1}), "unknown field `sede`")
	check_refused(rts, rts.skirmish.bind({seats = endless}), "too deep")
	check_refused(rts, rts.skirmish.bind({map = "res://absent.tmx"}), "res://absent.tmx")
	check_refused(rts, rts.join.bind("hello"), "invitation")
	check_refused(rts, rts.watch.bind("res://project.godot"), "replay")
	check(rts.skirmish(), OK)
	check_refused(rts, rts.order.bind("move", [-5], {to = Vector2.ONE}), "-5")
	check_refused(rts, rts.order.bind("move", [0], {to = Vector2.INF}), "null")
	check_refused(rts, rts.seek.bind(3), "only a replay")
	endless.clear()
	return true


func test_a_node_plays_the_commands_bot_through_a_relay_and_ends_on_its_hash() -> bool:
	var relay := start("relay --listen 127.0.0.1:0 --data " + OS.get_user_data_dir() + "/relay")
	var rts: TercioRts = added(TercioRts.new())
	var lobbies := heard(rts.lobby_changed)
	check(rts.host({relay = field(relay, "invite"), name = "Godot", seconds = 4}), OK)
	var bot := start("join %s --bot" % await rts.invitation_changed)
	await rts.started
	# This order is given from within the signal.
	var worker: int = own(rts, "worker")[0]
	var before: Vector2 = rts.get_unit(worker).position
	rts.order("move", [worker], {to = Vector2(80, 80)})
	await rts.ended
	check(lobbies[-1][0].name, "Godot")
	check(rts.get_unit(worker).position.distance_to(before) > 3, true)
	check(rts.get_hash(), field(bot, "final_hash"))
	rts.leave()
	OS.kill(relay.pid)
	return true


func test_a_game_in_gdscript_rolls_the_same_dice_again_and_a_float_ends_it() -> bool:
	var game: Counter = added(Counter.new())
	var events := heard(game.game_event)
	check(game.skirmish({setup = 5, seed = 7}), OK)
	check([game.send("roll"), game.send("roll", 1), game.step()], [OK, OK, true])
	check(game.get_state(), {"total": 5, "rolls": PackedInt32Array(events)})
	check(events.size(), 2)
	check_refused(game, game.send.bind({at = Vector2.ONE}), "command[at] is of the type Vector2")
	game.send("halve")
	check(game.step(2), false)
	check(game.get_outcome().fault.begins_with("state[total][0][half] is of the type float"), true)
	var path := game.save_replay("user://counter.tercio")
	check([game.verify(path).status, game.verify(path).hash], ["ok", game.get_hash()])
	check([game.watch(path), game.seek(1), game.get_state().total], [OK, OK, 5])
	check(game.host(), OK)
	await game.invitation_changed
	var invitation := game.invitation
	game.game_name = "another"
	check_refused(game, game.join.bind(invitation), "godot/Tercio demo")
	check_refused(game, game.watch.bind(path), "Tercio demo")
	game.skirmish()
	game.send("peek")
	check_refused(game, func() -> Error: return FAILED if game.step() else OK, "may use only")
	return true


func test_two_games_of_tag_agree_under_rollback() -> bool:
	var games: Array[Node] = [added(Tag.new()), added(Tag.new())]
	var catches := heard(games[1].game_event)
	check(games[0].host({sync = "rollback", seed = 3}), OK)
	check(games[1].join(await games[0].invitation_changed), OK)
	while games.any(func(it: Tag) -> bool: return it.phase != TercioMatch.Phase.OVER):
		for game: Tag in games.filter(func(it: Tag) -> bool: return not it.get_state().is_empty()):
			var places: Array = game.get_state().places
			game.set_input((places[1 - game.get_seat()] - places[game.get_seat()]).sign())
		await process_frame
	check(games[0].get_hash(), games[1].get_hash())
	check(games[1].get_outcome().winner, catches[0].caught_by)
	check(games[1].get_state().scores.max(), 3)
	return true


func test_a_desync_names_the_scripts_field_and_a_snapshot_repairs_it() -> bool:
	var games: Array[Node] = [added(Drifter.new()), added(Drifter.new()), added(Drifter.new())]
	var news := heard(games[2].news)
	games[2].drifts_at = 10
	games[0].host({seats = [{}, {}, {}], seconds = 3})
	var word: String = await games[0].invitation_changed
	games[1].join(word)
	games[2].join(word)
	await until(func() -> bool: return games.all(func(it: Node) -> bool: return it.phase == 3))
	var reports := news.filter(func(it: Dictionary) -> bool: return it.event == "desync")
	check('state["units"][0]["health"]: 99, expected 100' in reports[0].text, true)
	check(games[2].get_hash(), games[0].get_hash())
	return true


func test_fixed_point_numbers_are_those_of_the_engine() -> bool:
	check(TercioFx.mul(TercioFx.ratio(3, 2), 3 * TercioFx.ONE), TercioFx.ratio(9, 2))
	check(TercioFx.div(TercioFx.ONE, 0), 0x7FFFFFFF)
	check(TercioFx.sqrt(1 << 60), TercioFx.sqrt(0x7FFFFFFF))
	check(TercioFx.length(TercioFx.from_vector2(Vector2(3, 4))), 5 * TercioFx.ONE)
	check(TercioFx.rotated(Vector2i(100, 0), TercioFx.angle(Vector2i(0, 7))), Vector2i(0, 100))
	return true


func test_the_demo_selects_by_a_drag_and_orders_by_a_click() -> bool:
	var demo := added(preload("res://demo/main.tscn").instantiate())
	var rts: TercioRts = demo.get_node("Rts")
	await rts.started
	var size := root.get_visible_rect().size
	for click: Array in [[1, true, 0.0], [1, false, 1.0], [2, true, 0.5]]:
		var event := InputEventMouseButton.new()
		event.button_index = click[0]
		event.pressed = click[1]
		event.position = size * click[2]
		demo.get_node("Commander")._unhandled_input(event)
	# The first frame may have begun a turn, and the order runs in the next.
	rts.step(2)
	var ordered := Array(rts.get_units().ids).filter(
		func(id: int) -> bool: return not rts.get_unit(id).orders.is_empty()
	)
	check(ordered.is_empty(), false)
	return true
