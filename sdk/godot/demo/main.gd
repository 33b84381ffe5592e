extends Node3D
## Starts matches, and says how they stand.

const HELP := "Drag to select, and click the right button to order. The arrows and wheel move."

@onready var _rts: TercioRts = %Rts


func _ready() -> void:
	_rts.invitation_changed.connect(%Invitation.set_text)
	_rts.started.connect(_say.bind(HELP))
	_rts.failed.connect(_say)
	_rts.ended.connect(_on_ended)
	_rts.game_event.connect(_on_game_event)
	_on_skirmish_pressed()


func _process(_delta: float) -> void:
	var is_seated := _rts.phase == TercioMatch.Phase.RUNNING and _rts.get_seat() >= 0
	var stock := "Gold {gold}   Lumber {lumber}   Supply {supply_used}/{supply_limit}"
	%Stock.text = stock.format(_rts.get_player()) if is_seated else ""


func _on_skirmish_pressed() -> void:
	_report(_rts.skirmish({army = 8, seats = [{name = "You"}, {bot = "easy"}]}), HELP)


func _on_host_pressed() -> void:
	_report(_rts.host({army = 8, listen = "0.0.0.0:0"}), "Give this invitation to a friend.")


func _on_invitation_submitted(word: String) -> void:
	%Invitation.release_focus()
	_report(_rts.join(word), "Joining.")


func _on_game_event(event: Dictionary) -> void:
	if event.event == "refused":
		_say(event.text)


func _on_ended(outcome: Dictionary) -> void:
	_say("Nobody has won." if outcome.winner == null else "Team %d has won." % outcome.winner)


func _report(result: Error, text: String) -> void:
	_say(text if result == OK else _rts.error_message)


func _say(text: String) -> void:
	%Message.text = text
