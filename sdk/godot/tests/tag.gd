extends TercioGame
## Tag for two, as a game of one's own. The chaser who catches the other three times wins.

const STARTS := [Vector2i(-6, 0) * TercioFx.ONE, Vector2i(6, 0) * TercioFx.ONE]
const CORNER := Vector2i(15, 8) * TercioFx.ONE


func _start(state: Dictionary, tick: TercioTick) -> void:
	state.places = STARTS.duplicate()
	state.chaser = tick.roll(0, 1)
	state.scores = [0, 0]


func _tick(state: Dictionary, tick: TercioTick) -> void:
	for seat: int in 2:
		var way: Variant = tick.get_input(seat)
		if way is Vector2i:
			var pace := TercioFx.ratio(6 if seat == state.chaser else 5, 20)
			var to: Vector2i = state.places[seat] + TercioFx.with_length(way, pace)
			state.places[seat] = to.clamp(-CORNER, CORNER)
	if TercioFx.length(state.places[0] - state.places[1]) < TercioFx.ONE:
		tick.emit({caught_by = state.chaser})
		state.scores[state.chaser] += 1
		if state.scores[state.chaser] == 3:
			tick.win(tick.get_seats()[state.chaser].team)
		state.places = STARTS.duplicate()
		state.chaser = 1 - state.chaser
