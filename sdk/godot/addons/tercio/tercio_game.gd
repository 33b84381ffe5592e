class_name TercioGame
extends TercioMatch
## A match of your own game. Extend it, and write [method _start] and [method _tick].
##
## Every machine runs those two on one dictionary, which Tercio hashes, saves and restores. It may
## hold null, bool, int, String, Vector2i, Vector3i, Array, Dictionary and packed integer arrays.

## Tells this game from others. Change it when the rules change, so that old builds are refused.
@export var game_name: String = ProjectSettings.get_setting("application/config/name")
## The ticks in a second.
@export_range(1, 240) var tick_rate := 20

var _state_read: Variant = null


## Fills the empty state before the first tick.
func _start(_state: Dictionary, _first: TercioTick) -> void:
	pass


## Advances the state by one tick. Read nothing but the two arguments and constants.
func _tick(_state: Dictionary, _now: TercioTick) -> void:
	pass


## A copy of the state, to draw. It is empty until the game has started.
func get_state() -> Dictionary:
	if not _has_loaded:
		return {}
	if _state_read == null:
		_state_read = _session.state()
	return _checked(_state_read, {})


## Gives a command, which runs exactly once. A local match takes one for any seat.
func send(command: Variant, seat: int = -1) -> Error:
	_session.submit(seat, command, false)
	return _result()


## Sets what a player holds, such as a direction. While nobody is playing here, it does nothing.
func set_input(input: Variant, seat: int = -1) -> Error:
	if phase == Phase.RUNNING and maxi(seat, get_seat()) >= 0:
		_session.submit(seat, input, true)
	return _result()


## Runs a replay of this game again.
func verify(path: String) -> Dictionary:
	_session.set_game(self)
	return super(path)


func _open(source: String, place: String, options: Dictionary) -> Error:
	_session.set_game(self)
	return super(source, place, options)


func _forget() -> void:
	_state_read = null
