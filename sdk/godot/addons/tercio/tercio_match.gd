class_name TercioMatch
extends Node
## A match that is local, online or a replay. Use [TercioRts], or extend [TercioGame].
##
## The node runs its match while it is in the tree, before other nodes' [method Node._process].
## Pausing the tree pauses a local match or a replay. An online one goes on.

## The invitation is known, or has changed.
signal invitation_changed(invitation: String)
## A seat of the lobby has changed.
signal lobby_changed(seats: Array)
## The game can be drawn, and takes commands.
signal started
## Something has happened in the game. It comes once, even if rollback runs its tick again.
signal game_event(event: Variant)
## Something has happened to the match itself, such as chat, a pause or a player leaving.
signal news(item: Dictionary)
## The match is over. Its last state can still be read.
signal ended(outcome: Dictionary)
## The match could not be joined, or is lost.
signal failed(reason: String)

enum Phase { NONE, LOBBY, RUNNING, OVER }

## Where the match stands.
var phase := Phase.NONE
## What others need to join, or nothing until it is known.
var invitation := ""
## Why the last call that failed did so.
var error_message := ""

var _session := TercioSession.new()
var _has_loaded := false
# Rises when a match is left, which any signal's handler may do.
var _departures := 0


func _notification(what: int) -> void:
	# This signal comes even while the tree is paused, and before any node processes.
	if what == NOTIFICATION_ENTER_TREE:
		get_tree().process_frame.connect(_run_frame)
	elif what == NOTIFICATION_EXIT_TREE:
		get_tree().process_frame.disconnect(_run_frame)


## Starts a match with no network. Like the three methods below, it first leaves any other.
func skirmish(options: Dictionary = {}) -> Error:
	return _open("local", "", options)


## Opens a lobby here, or on the [code]relay[/code] that the options name.
func host(options: Dictionary = {}) -> Error:
	return _open("host", "", options)


## Sets out to join the match of an invitation. A refusal comes later, as [signal failed].
func join(word: String, options: Dictionary = {}) -> Error:
	return _open("join", word, options)


## Plays a replay from its start.
func watch(path: String) -> Error:
	var result := _open("replay", path, {})
	if _tell("damage", ""):
		push_warning("%s plays only as far as it is sound: %s" % [path, _tell("damage", "")])
	return result


## Leaves the match. The others are told, and the replay is completed, in the background.
func leave() -> void:
	_session.close()
	_has_loaded = false
	_departures += 1
	phase = Phase.NONE
	invitation = ""


## Asks for something of the match itself, such as [code]request("chat", {text = "hi"})[/code].
func request(verb: String, details: Dictionary = {}) -> Error:
	_session.request(verb, details)
	return _result()


## Runs turns of a local match or a replay at once. Returns whether it goes on.
func step(turns: int = 1) -> bool:
	for _turn: int in turns:
		if phase not in [Phase.LOBBY, Phase.RUNNING] or not _session.step():
			break
		_announce()
	return phase == Phase.RUNNING


## Takes a replay to where that many turns have run.
func seek(turn: int) -> Error:
	if phase == Phase.LOBBY:
		_announce()
	_session.seek(turn)
	var result := _result()
	if phase == Phase.OVER and get_turn() < get_length():
		phase = Phase.RUNNING
	_forget()
	return result


## Writes the match so far, under a free name if that one is taken. Returns the path, or nothing.
func save_replay(path: String) -> String:
	return _checked(_session.save_replay(path), "")


## Runs a replay again. Its [code]status[/code] is "ok" if it is complete and every hash holds.
func verify(path: String) -> Dictionary:
	return _checked(_session.verify(path), {})


## This player's seat, or -1 for a spectator or a replay.
func get_seat() -> int:
	return _tell("seat", -1)


## A dictionary for each seat.
func get_seats() -> Array:
	return _tell("seats", [])


## How many turns have run.
func get_turn() -> int:
	return _tell("turn", 0)


## How many turns a replay has.
func get_length() -> int:
	return _tell("length", 0)


## The game time.
func get_seconds() -> float:
	return _tell("seconds", 0.0)


## Where to draw things between their places a tick ago and now, from 0 to 1.
func get_tick_progress() -> float:
	return _tell("tick_progress", 1.0)


## The hash of the whole state. Under state sync there is none until the end.
func get_hash() -> String:
	return _tell("hash", "")


## How the match stands, or how it ended.
func get_outcome() -> Dictionary:
	return _tell("outcome", {})


func _open(source: String, place: String, options: Dictionary) -> Error:
	leave()
	_session.start(source, place, options)
	var result := _result()
	phase = Phase.LOBBY if result == OK else Phase.NONE
	_forget()
	return result


# Drops what was read from the state, because that has changed.
func _forget() -> void:
	pass


# The seat whose fog hides events, or -1.
func _viewing_seat() -> int:
	return -1


func _run_frame() -> void:
	if phase != Phase.NONE:
		_session.update(get_process_delta_time() if can_process() else 0.0)
		_announce()


# Reads all that has happened first, and then emits it for as long as the match stays.
func _announce() -> void:
	_forget()
	var due: Array[Callable] = []
	if phase == Phase.LOBBY and invitation != _tell("invitation", ""):
		invitation = _tell("invitation", "")
		due.append(invitation_changed.emit.bind(invitation))
	var is_over: bool = _tell("is_over", false)
	var items: Array = _tell("news", [])
	_has_loaded = _tell("turn", -1) >= 0
	if items.any(func(item: Dictionary) -> bool: return item.event == "started"):
		due.append(_enter.bind(Phase.RUNNING, started.emit))
	for event: Variant in _checked(_session.events(_viewing_seat()), []) if _has_loaded else []:
		due.append(game_event.emit.bind(event))
	for item: Dictionary in items:
		due.append(news.emit.bind(item))
		if item.event == "lobby":
			due.append(lobby_changed.emit.bind(item.seats))
		elif item.event == "failed":
			due.append(_enter.bind(Phase.OVER, failed.emit.bind(item.text)))
	if is_over and phase != Phase.OVER:
		due.append(_enter.bind(Phase.OVER, ended.emit.bind(get_outcome())))
	var departures := _departures
	for emit: Callable in due:
		if departures == _departures:
			emit.call()


func _enter(next: Phase, emit: Callable) -> void:
	if phase != next:
		phase = next
		emit.call()


func _tell(fact: String, otherwise: Variant) -> Variant:
	return _checked(_session.tell(fact), otherwise)


func _checked(value: Variant, otherwise: Variant) -> Variant:
	return otherwise if _result() != OK or value == null else value


func _result() -> Error:
	var error := _session.take_error()
	if error:
		error_message = error
		push_error("Tercio: " + error)
	return FAILED if error else OK
