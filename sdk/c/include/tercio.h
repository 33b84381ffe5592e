// Tercio's C library. docs/c.md is its manual.
//
// - A call that can fail returns a TercioStatus. Errors are negative, and tercio_last_error() says why.
// - Set a struct's `size` to its sizeof before any call, whether the call reads it or fills it. In a
//   struct that is read, zero stands for the default. Rebuild with each release's own header.
// - A call that fills an array checks the `size` of the first element only. It sets `*count`
//   to how many there are; if they exceed `capacity`, it fills what fits and fails with
//   TERCIO_ERROR_CAPACITY. To only count, pass NULL and 0.
// - Text is UTF-8 and ends in a NUL. The library copies what it is given.
// - Free each handle that you are given, once. Any thread may use a handle; calls on it take turns.
// - A pointer may be NULL only where that is said, or when its length is 0.
// - Enums may gain values, so skip those that you do not know. Structs may gain fields at their end,
//   so initialise them by name. A macro with MAX in its name may rise.

#ifndef TERCIO_H
#define TERCIO_H

// Generated from sdk/c/src by `scripts/check-c --write`. Do not edit.

#include <stddef.h>
#include <stdint.h>

// The first number of this header's release. `tercio_version` gives the library's.
#define TERCIO_VERSION_MAJOR 0

// The second number of this header's release.
#define TERCIO_VERSION_MINOR 2

// The room that `tercio_hash_format` needs.
#define TERCIO_HASH_TEXT_SIZE 65

// The most room that `tercio_fx_format` needs.
#define TERCIO_FX_TEXT_SIZE 13

// How many selections a player has. They are numbered from 0.
#define TERCIO_RTS_MAX_SELECTIONS 64

// The most resources that rules can have, with gold and lumber.
#define TERCIO_RTS_MAX_RESOURCES 16

// The RTS's ticks in a second.
#define TERCIO_RTS_TICK_RATE 20

// The most seats in a match of the RTS.
#define TERCIO_RTS_MAX_SEATS 30

// How a call went. Errors are negative.
enum TercioStatus
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : int32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // It was done.
  TERCIO_OK = 0,
  // There is no such thing, or none yet. It is not an error, and no struct was filled.
  TERCIO_NONE = 1,
  // An argument is NULL, out of range or malformed, or names an address or file that cannot be used.
  TERCIO_ERROR_ARGUMENT = -1,
  // The call does not suit this handle, or not at present.
  TERCIO_ERROR_STATE = -2,
  // The array or buffer is too small.
  TERCIO_ERROR_CAPACITY = -3,
  // A file cannot be read or written.
  TERCIO_ERROR_FILE = -4,
  // The other side is not who it should be.
  TERCIO_ERROR_UNTRUSTED = -5,
  // The other side said no.
  TERCIO_ERROR_REFUSED = -6,
  // The other side does not answer.
  TERCIO_ERROR_UNREACHABLE = -7,
  // Too many commands are on their way. Try again later.
  TERCIO_ERROR_BUSY = -8,
  // A replay is sound, but ends before its match does.
  TERCIO_ERROR_CUT = -9,
  // A replay's bytes are not those that were written.
  TERCIO_ERROR_DAMAGED = -10,
  // A state does not have its recorded hash, or a replay lacks hashes or the required signature.
  TERCIO_ERROR_MISMATCH = -11,
  // It needs another game, or a newer release of this library.
  TERCIO_ERROR_UNSUPPORTED = -12,
  // The library has a bug. The handle that was in use can only be freed.
  TERCIO_ERROR_PANIC = -13,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum TercioStatus TercioStatus;
#else
typedef int32_t TercioStatus;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What an event tells.
enum TercioEventKind
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // The host has let this peer in, to `seat`.
  TERCIO_EVENT_JOINED = 1,
  // The seats or the setup have changed. `tercio_peer_match` has them.
  TERCIO_EVENT_LOBBY = 2,
  // Play has begun on this peer, and it takes commands.
  TERCIO_EVENT_STARTED = 3,
  // `seat` said `text`; to its team alone if `value` is 1.
  TERCIO_EVENT_CHAT = 4,
  // `seat` paused the match.
  TERCIO_EVENT_PAUSED = 5,
  // `seat` ended the pause, or it ran out.
  TERCIO_EVENT_RESUMED = 6,
  // The speed is now `value` thousandths.
  TERCIO_EVENT_SPEED = 7,
  // Of the other players, just `seats` are silent, far behind, holding up play or still loading.
  TERCIO_EVENT_LAGGING = 8,
  // Play goes on without `seat` for now.
  TERCIO_EVENT_AWAY = 9,
  // `seat` has left. `text` is "quit", "timed_out", "voted_out", "never_loaded", "desynced" or "removed".
  TERCIO_EVENT_LEFT = 10,
  // `seat` was away or had left, and plays again.
  TERCIO_EVENT_RETURNED = 11,
  // `seat` hosts now; with a majority if `value` is 1.
  TERCIO_EVENT_HOST_CHANGED = 12,
  // The host has been out of reach for two seconds. The peer keeps trying.
  TERCIO_EVENT_LINK_LOST = 13,
  // A host is within reach again.
  TERCIO_EVENT_RECONNECTED = 14,
  // The command with the id `value` was dropped.
  TERCIO_EVENT_EXPIRED = 15,
  // The state of `seat` diverged from the others' in turn `value`. `text` is the report.
  TERCIO_EVENT_DESYNC = 16,
  // This peer's state was wrong, and has been put right.
  TERCIO_EVENT_REPAIRED = 17,
  // The host refused a request, for the reason `text`.
  TERCIO_EVENT_DENIED = 18,
  // The match is over for this peer, and no event follows. If it failed, `text` says why.
  TERCIO_EVENT_ENDED = 19,
  // `seat` is defeated and only watches, whether or not it had left in the meantime.
  TERCIO_EVENT_RETIRED = 20,
  // `value` spectators, and no others, watch. `text` has a line for each: how many milliseconds
  // it stays behind, a space, and its name.
  TERCIO_EVENT_SPECTATORS = 21,
  // This spectator is kept `value` milliseconds of game time behind, until the match ends.
  TERCIO_EVENT_KEPT_BEHIND = 22,
  // `value` events were discarded here, because nobody took them and 1,024 more followed.
  TERCIO_EVENT_MISSED = 23,
  // The match that an earlier process left in `home` was not found again, so any lobby that follows
  // is another match's. `text` is the path of its replay, which is a saved game, or "".
  TERCIO_EVENT_MATCH_NOT_FOUND = 24,
  // A guest's way to its host has been found, or has changed. `text` is "direct" or "forwarded".
  TERCIO_EVENT_ROUTE = 25,
  // A new player, whose name is `text`, has taken over the bot's seat `seat`.
  TERCIO_EVENT_TOOK_SEAT = 26,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum TercioEventKind TercioEventKind;
#else
typedef uint32_t TercioEventKind;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// How a match ended for one peer, and who stands behind its result. Any value but
// `TERCIO_ENDING_NONE` means that it has ended.
enum TercioEnding
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // It goes on.
  TERCIO_ENDING_NONE = 0,
  // It finished, and a referee simulated it.
  TERCIO_ENDING_REFEREED = 1,
  // It finished, and a majority reported one result.
  TERCIO_ENDING_AGREED = 2,
  // It finished, and the players reported different results.
  TERCIO_ENDING_DISPUTED = 3,
  // It finished, and too few players reported a result.
  TERCIO_ENDING_UNCONFIRMED = 4,
  // This peer left by choice.
  TERCIO_ENDING_QUIT = 5,
  // This peer could not go on.
  TERCIO_ENDING_FAILED = 6,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum TercioEnding TercioEnding;
#else
typedef uint32_t TercioEnding;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What a step asks for. One that names an answer must have it, or `tercio_peer_answer_failed`,
// before the next poll. A kind that a later release adds needs none.
enum TercioStepKind
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // Build the state before turn 0 from `tercio_peer_match`, in place of any other. Answer with
  // `tercio_peer_answer_done`.
  TERCIO_STEP_START = 1,
  // Apply the entries from `tercio_peer_next_entry`, and run the turn's first tick.
  TERCIO_STEP_TURN = 2,
  // Run the next tick of the same turn. A loop that runs whole turns at once ignores this.
  TERCIO_STEP_TICK = 3,
  // Answer with `tercio_peer_answer_hash`.
  TERCIO_STEP_HASH = 4,
  // Answer with `tercio_peer_answer_snapshot`.
  TERCIO_STEP_SAVE = 5,
  // Go on from the snapshot in `data`, which may be another peer's: check it. Answer with
  // `tercio_peer_answer_done`.
  TERCIO_STEP_LOAD = 6,
  // Compare the snapshot in `data` with `expected`. Call `tercio_peer_add_difference` for any
  // fields that you can name, and answer with `tercio_peer_answer_done`.
  TERCIO_STEP_COMPARE = 7,
  // The last turn has run. Answer with `tercio_peer_answer_outcome`.
  TERCIO_STEP_FINISH = 8,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum TercioStepKind TercioStepKind;
#else
typedef uint32_t TercioStepKind;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What an entry of a turn is.
enum TercioEntryKind
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // `seat` gives the command `data`, which runs in the turn's first tick.
  TERCIO_ENTRY_COMMAND = 1,
  // `seat` holds the input `data` from `tick` on.
  TERCIO_ENTRY_INPUT = 2,
  // A player who had left takes `seat` again.
  TERCIO_ENTRY_JOIN = 3,
  // The player of `seat` is gone, and holds no input any more.
  TERCIO_ENTRY_LEAVE = 4,
  // `seat` said `data`, which has no NUL. Chat may be removed from a replay, so keep it out of
  // the state.
  TERCIO_ENTRY_CHAT = 5,
  // This is the last turn, for the reason `end` unless the game has its own.
  TERCIO_ENTRY_END = 6,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum TercioEntryKind TercioEntryKind;
#else
typedef uint32_t TercioEntryKind;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What happened in the game.
enum TercioRtsEventKind
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // `unit` struck or shot at `other`.
  TERCIO_RTS_EVENT_ATTACKED = 1,
  // `unit` lost `value` health to `other`; to a critical hit if `which` is 1.
  TERCIO_RTS_EVENT_HIT = 2,
  // An attack on `unit` by `other` missed.
  TERCIO_RTS_EVENT_MISSED = 3,
  // `unit`, of the type `which` and owned by `seat`, died. The owner `value` gets the credit.
  TERCIO_RTS_EVENT_DIED = 4,
  // `seat` started the building `unit`, of the type `which`.
  TERCIO_RTS_EVENT_PLACED = 5,
  // `seat` finished the building `unit`, of the type `which`.
  TERCIO_RTS_EVENT_BUILT = 6,
  // `seat` trained `unit`, of the type `which`.
  TERCIO_RTS_EVENT_TRAINED = 7,
  // `seat` finished the research `which`.
  TERCIO_RTS_EVENT_RESEARCHED = 8,
  // The worker `unit` brought `seat` `value` of the resource `which`, after upkeep.
  TERCIO_RTS_EVENT_DELIVERED = 9,
  // A tree was used up.
  TERCIO_RTS_EVENT_FELLED = 10,
  // `unit` cast the ability `which`.
  TERCIO_RTS_EVENT_CAST = 11,
  // The hero `unit` reached the level `value`.
  TERCIO_RTS_EVENT_LEVELLED = 12,
  // The hero `unit` got an item of the type `which`.
  TERCIO_RTS_EVENT_TOOK_ITEM = 13,
  // A command or an order of `seat` did nothing. `which` is the `TercioRefusal`, and with
  // `TERCIO_REFUSAL_NOT_ENOUGH_RESOURCE`, `value` is the resource.
  TERCIO_RTS_EVENT_REFUSED = 14,
  // `seat` was defeated or resigned.
  TERCIO_RTS_EVENT_DEFEATED = 15,
  // An effect gave `unit` `value` health.
  TERCIO_RTS_EVENT_HEALED = 16,
  // An effect jumped on to `unit` from the place `from`.
  TERCIO_RTS_EVENT_JUMPED = 17,
  // `unit` vanished, or if `which` is 1, appeared.
  TERCIO_RTS_EVENT_TELEPORTED = 18,
  // `unit` became one of the type `which`, by an effect or an upgrade.
  TERCIO_RTS_EVENT_MORPHED = 19,
  // `unit` passed to the owner `seat` from the owner `value`.
  TERCIO_RTS_EVENT_CHANGED_OWNER = 20,
  // `unit` went aboard `other`.
  TERCIO_RTS_EVENT_LOADED = 21,
  // `unit` left `other`.
  TERCIO_RTS_EVENT_UNLOADED = 22,
  // Day began, or if `which` is 1, night.
  TERCIO_RTS_EVENT_TIME_CHANGED = 23,
  // `seat` marked a place for its team.
  TERCIO_RTS_EVENT_PINGED = 24,
  // `seat` gave `ally` `value` of the resource `which`.
  TERCIO_RTS_EVENT_GAVE = 25,
  // `seat` let `ally` command its units if `which` is 1, or else stopped that.
  TERCIO_RTS_EVENT_SHARED_CONTROL = 26,
  // The effects or summons of the owner `seat` have reached their limit, so some are left out.
  TERCIO_RTS_EVENT_OVERLOADED = 27,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum TercioRtsEventKind TercioRtsEventKind;
#else
typedef uint32_t TercioRtsEventKind;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// How certain an event is. Only rollback gives any but the first.
enum TercioMark
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // It happened in a sealed turn.
  TERCIO_MARK_CONFIRMED = 0,
  // It happened on a guess, and will come again as confirmed or cancelled.
  TERCIO_MARK_PREDICTED = 1,
  // It was predicted, and did not happen after all.
  TERCIO_MARK_CANCELLED = 2,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum TercioMark TercioMark;
#else
typedef uint32_t TercioMark;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What an ability or an item is used on.
enum TercioAim
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // It is never used.
  TERCIO_AIM_PASSIVE = 0,
  // The caster itself.
  TERCIO_AIM_CASTER = 1,
  // A place.
  TERCIO_AIM_POINT = 2,
  // An enemy unit.
  TERCIO_AIM_ENEMY = 3,
  // A unit of the caster's team.
  TERCIO_AIM_ALLY = 4,
  // A unit of any team.
  TERCIO_AIM_ANY = 5,
  // The place of a corpse.
  TERCIO_AIM_CORPSE = 6,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum TercioAim TercioAim;
#else
typedef uint32_t TercioAim;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// Why a command or an order does nothing.
enum TercioRefusal
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // It is allowed.
  TERCIO_REFUSAL_NONE = 0,
  // You are no longer in the match.
  TERCIO_REFUSAL_NOT_PLAYING = 1,
  // The command names something that does not exist.
  TERCIO_REFUSAL_MALFORMED = 2,
  // Nothing is selected.
  TERCIO_REFUSAL_NOTHING_SELECTED = 3,
  // That is not yours.
  TERCIO_REFUSAL_NOT_YOURS = 4,
  // That cannot be done by this unit.
  TERCIO_REFUSAL_UNABLE = 5,
  // You cannot see the target.
  TERCIO_REFUSAL_NOT_VISIBLE = 6,
  // That is not a valid target.
  TERCIO_REFUSAL_WRONG_TARGET = 7,
  // Not enough gold.
  TERCIO_REFUSAL_NOT_ENOUGH_GOLD = 8,
  // Not enough lumber.
  TERCIO_REFUSAL_NOT_ENOUGH_LUMBER = 9,
  // Not enough supply.
  TERCIO_REFUSAL_NOT_ENOUGH_SUPPLY = 10,
  // Not enough mana.
  TERCIO_REFUSAL_NOT_ENOUGH_MANA = 11,
  // Something else must be built or researched first.
  TERCIO_REFUSAL_MISSING_PREREQUISITE = 12,
  // You cannot have more of those.
  TERCIO_REFUSAL_LIMIT_REACHED = 13,
  // The queue is full.
  TERCIO_REFUSAL_QUEUE_FULL = 14,
  // The building is not finished.
  TERCIO_REFUSAL_UNFINISHED = 15,
  // Something is in the way.
  TERCIO_REFUSAL_BLOCKED = 16,
  // There is no way to get there.
  TERCIO_REFUSAL_UNREACHABLE = 17,
  // No building accepts that load.
  TERCIO_REFUSAL_NO_DROP_OFF = 18,
  // That is not ready yet.
  TERCIO_REFUSAL_NOT_READY = 19,
  // The hero cannot learn that yet.
  TERCIO_REFUSAL_NO_SKILL_POINT = 20,
  // The inventory is full.
  TERCIO_REFUSAL_INVENTORY_FULL = 21,
  // That is too far away.
  TERCIO_REFUSAL_TOO_FAR = 22,
  // This game does not allow that.
  TERCIO_REFUSAL_VETOED = 23,
  // There is nobody to heal.
  TERCIO_REFUSAL_FULL_HEALTH = 24,
  // Not enough of a resource that the rules add.
  TERCIO_REFUSAL_NOT_ENOUGH_RESOURCE = 25,
  // The unit is silenced.
  TERCIO_REFUSAL_SILENCED = 26,
  // That does not work at this time of day.
  TERCIO_REFUSAL_WRONG_TIME = 27,
  // There is no corpse there.
  TERCIO_REFUSAL_NO_CORPSE = 28,
  // There is no room aboard.
  TERCIO_REFUSAL_NO_ROOM = 29,
  // That must stand beside water.
  TERCIO_REFUSAL_NOT_BY_WATER = 30,
  // That is sold out for now.
  TERCIO_REFUSAL_SOLD_OUT = 31,
  // That player is not your ally.
  TERCIO_REFUSAL_NOT_AN_ALLY = 32,
  // Too much is asked at once; try again in a moment.
  TERCIO_REFUSAL_OVERLOADED = 33,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum TercioRefusal TercioRefusal;
#else
typedef uint32_t TercioRefusal;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// How a unit offers something, and so which command takes the offer.
enum TercioOffer
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // It is no offer.
  TERCIO_OFFER_NONE = 0,
  // `TERCIO_ORDER_BUILD`.
  TERCIO_OFFER_BUILD = 1,
  // `tercio_rts_train`.
  TERCIO_OFFER_TRAIN = 2,
  // `tercio_rts_research`.
  TERCIO_OFFER_RESEARCH = 3,
  // `tercio_rts_buy`.
  TERCIO_OFFER_BUY = 4,
  // `tercio_rts_upgrade`.
  TERCIO_OFFER_UPGRADE = 5,
  // `tercio_rts_hire`.
  TERCIO_OFFER_HIRE = 6,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum TercioOffer TercioOffer;
#else
typedef uint32_t TercioOffer;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// Why a match ended.
enum TercioEndReason
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // It has not.
  TERCIO_END_NONE = 0,
  // The game decided it.
  TERCIO_END_VICTORY = 1,
  // The game ended it with no winner.
  TERCIO_END_DRAW = 2,
  // It reached its limit in game time.
  TERCIO_END_TIME_LIMIT = 3,
  // The players left before a decision.
  TERCIO_END_ABANDONED = 4,
  // The peers' states differed and could not be repaired.
  TERCIO_END_DESYNC = 5,
  // The game could not go on, as when its script fails. `tercio_outcome_fault` says why.
  TERCIO_END_FAULT = 6,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum TercioEndReason TercioEndReason;
#else
typedef uint32_t TercioEndReason;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What the viewer knows of a cell.
enum TercioFog
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint8_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // It has never been in sight.
  TERCIO_FOG_UNEXPLORED = 0,
  // It has been in sight.
  TERCIO_FOG_EXPLORED = 1,
  // It is in sight.
  TERCIO_FOG_VISIBLE = 2,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum TercioFog TercioFog;
#else
typedef uint8_t TercioFog;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What a widget is.
enum TercioWidgetKind
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // `text` is a line to show.
  TERCIO_WIDGET_MESSAGE = 1,
  // `text` is a title. `detail` has a line for each row, with tabs between its cells. The first row
  // has the columns' titles.
  TERCIO_WIDGET_SCOREBOARD = 2,
  // `text` is the label of a timer that runs out at `end_tick`.
  TERCIO_WIDGET_COUNTDOWN = 3,
  // `text` is a label, and `detail` a hint.
  TERCIO_WIDGET_BUTTON = 4,
  // `text` is a question, and `detail` has a line for each answer.
  TERCIO_WIDGET_CHOICE = 5,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum TercioWidgetKind TercioWidgetKind;
#else
typedef uint32_t TercioWidgetKind;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// Who sits in a seat.
enum TercioOccupant
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // A peer of its own.
  TERCIO_OCCUPANT_PLAYER = 0,
  // A computer player, whose commands another peer gives.
  TERCIO_OCCUPANT_BOT = 1,
  // Nobody.
  TERCIO_OCCUPANT_EMPTY = 2,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum TercioOccupant TercioOccupant;
#else
typedef uint32_t TercioOccupant;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What units are to do. Of a group, only the nearest able unit builds, casts or handles an item.
enum TercioOrderKind
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // Stand, but fight enemies that come near.
  TERCIO_ORDER_STOP = 1,
  // Stand, make way for nobody, and fight only what is in range.
  TERCIO_ORDER_HOLD = 2,
  // Go to `point`, ignoring enemies.
  TERCIO_ORDER_MOVE = 3,
  // Go to `point`, fighting enemies on the way.
  TERCIO_ORDER_ATTACK_MOVE = 4,
  // Attack-move to `point` and back for ever.
  TERCIO_ORDER_PATROL = 5,
  // Attack `unit`.
  TERCIO_ORDER_ATTACK = 6,
  // Stay near `unit`.
  TERCIO_ORDER_FOLLOW = 7,
  // Carry loads from the mine `unit`.
  TERCIO_ORDER_MINE = 8,
  // Carry lumber from the tree at `point`, and then from those near it.
  TERCIO_ORDER_CHOP = 9,
  // Bring what is carried to the nearest building that accepts it.
  TERCIO_ORDER_DELIVER = 10,
  // Put up a building of the type `which`, centred on the cell at `point`.
  TERCIO_ORDER_BUILD = 11,
  // Go on constructing the building `unit`.
  TERCIO_ORDER_CONSTRUCT = 12,
  // Cast the ability `which` at the `target`.
  TERCIO_ORDER_CAST = 13,
  // Use the item in the inventory slot `which` on the `target`.
  TERCIO_ORDER_USE_ITEM = 14,
  // Fetch the item with the id `which` from the ground.
  TERCIO_ORDER_PICK_UP = 15,
  // Put the item in the inventory slot `which` down at `point`.
  TERCIO_ORDER_DROP = 16,
  // Go aboard the transport, or into the building, `unit`.
  TERCIO_ORDER_BOARD = 17,
  // Go as near to `point` as possible, and let the passengers out toward it.
  TERCIO_ORDER_UNLOAD = 18,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum TercioOrderKind TercioOrderKind;
#else
typedef uint32_t TercioOrderKind;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What is asked. In the lobby a player may change its own seat, and the owner any seat.
enum TercioRequestKind
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // Renames `seat` to `text`.
  TERCIO_REQUEST_NAME = 1,
  // Moves `seat` to the team `value`.
  TERCIO_REQUEST_TEAM = 2,
  // Sets the option `key` of `seat` to `text`.
  TERCIO_REQUEST_OPTION = 3,
  // Says that this player is ready to start, or with a `value` of 0, is not.
  TERCIO_REQUEST_READY = 4,
  // Gives the free `seat` to the `TercioOccupant` in `value`. For the owner.
  TERCIO_REQUEST_OCCUPANT = 5,
  // Replaces the setup with `data`, of up to 1 MiB. For the owner.
  TERCIO_REQUEST_SETUP = 6,
  // Removes the player of `seat` from the lobby for good. For the owner.
  TERCIO_REQUEST_KICK = 7,
  // Starts once the other players are ready, with the open seats empty. For the owner.
  TERCIO_REQUEST_START = 8,
  // Says `text` to all.
  TERCIO_REQUEST_CHAT = 9,
  // Says `text` to this player's team.
  TERCIO_REQUEST_TEAM_CHAT = 10,
  // Pauses.
  TERCIO_REQUEST_PAUSE = 11,
  // Ends a pause.
  TERCIO_REQUEST_RESUME = 12,
  // Sets the speed to `value` thousandths. For the owner.
  TERCIO_REQUEST_SPEED = 13,
  // Votes to drop the player of `seat`, who lags.
  TERCIO_REQUEST_VOTE_DROP = 14,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum TercioRequestKind TercioRequestKind;
#else
typedef uint32_t TercioRequestKind;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// How one seat fared.
enum TercioSeatResult
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // Still playing, never occupied, or stopped before a decision.
  TERCIO_RESULT_UNDECIDED = 0,
  // On the winning team.
  TERCIO_RESULT_WON = 1,
  // Defeated or resigned.
  TERCIO_RESULT_LOST = 2,
  // Neither won nor lost.
  TERCIO_RESULT_DREW = 3,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum TercioSeatResult TercioSeatResult;
#else
typedef uint32_t TercioSeatResult;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// The sorts of thing that rules define. The types of each sort are numbered from 0.
enum TercioSort
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // Units and buildings.
  TERCIO_SORT_UNIT = 1,
  // Research.
  TERCIO_SORT_RESEARCH = 2,
  // Abilities.
  TERCIO_SORT_ABILITY = 3,
  // Items.
  TERCIO_SORT_ITEM = 4,
  // Statuses.
  TERCIO_SORT_STATUS = 5,
  // Resources. Gold is 0 and lumber is 1.
  TERCIO_SORT_RESOURCE = 6,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum TercioSort TercioSort;
#else
typedef uint32_t TercioSort;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What an ability, an item or a rally point is aimed at.
enum TercioTargetKind
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // Nothing: the caster itself, or no rally point.
  TERCIO_TARGET_NONE = 0,
  // A place.
  TERCIO_TARGET_POINT = 1,
  // A unit or building.
  TERCIO_TARGET_UNIT = 2,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum TercioTargetKind TercioTargetKind;
#else
typedef uint32_t TercioTargetKind;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// The terrain of a cell.
enum TercioTile
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint8_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // Open land.
  TERCIO_TILE_GROUND = 0,
  // Water that units wade through.
  TERCIO_TILE_SHALLOWS = 1,
  // Water that blocks walking but not sight.
  TERCIO_TILE_WATER = 2,
  // A tree that still stands.
  TERCIO_TILE_TREE = 3,
  // Rock.
  TERCIO_TILE_CLIFF = 4,
  // A slope, on which walkers go from one level to another.
  TERCIO_TILE_RAMP = 5,
  // The edge of a level, which blocks walking but not sight.
  TERCIO_TILE_LEDGE = 6,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum TercioTile TercioTile;
#else
typedef uint8_t TercioTile;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// The bits of a unit's `flags`.
enum TercioUnitFlag
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // It is a building, finished or not.
  TERCIO_UNIT_BUILDING = 1,
  // It is a hero.
  TERCIO_UNIT_HERO = 2,
  // It is of another team than the viewer, and not just nobody's.
  TERCIO_UNIT_HOSTILE = 4,
  // It is trying to walk.
  TERCIO_UNIT_WALKING = 8,
  // It is digging, chopping or constructing.
  TERCIO_UNIT_WORKING = 16,
  // It has started a blow that has not yet landed or been loosed.
  TERCIO_UNIT_WINDING_UP = 32,
  // It is stunned.
  TERCIO_UNIT_STUNNED = 64,
  // It is of the viewer's team, and has no order and no foe.
  TERCIO_UNIT_IDLE = 128,
  // Enemies see it only with detection.
  TERCIO_UNIT_INVISIBLE = 256,
  // For now, nothing harms it.
  TERCIO_UNIT_INVULNERABLE = 512,
  // It waits out a cast time, or channels.
  TERCIO_UNIT_CASTING = 1024,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum TercioUnitFlag TercioUnitFlag;
#else
typedef uint32_t TercioUnitFlag;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// Random numbers that are the same on every machine and in every release.
typedef struct TercioDice TercioDice;

// The matches that a relay or the local network had. The text that it hands out is valid until it is freed.
typedef struct TercioDirectory TercioDirectory;

// Describes a match: its game, setup, seats and settings. The text and bytes that it hands out
// are valid until it is freed.
typedef struct TercioMatch TercioMatch;

// Why a match ended, and how each seat fared. The text that it hands out is valid until it is freed.
typedef struct TercioOutcome TercioOutcome;

// One process's place in a match. A thread keeps its connection alive between your calls.
typedef struct TercioPeer TercioPeer;

// Hands out the turns of a replay, for your own game to run.
typedef struct TercioReader TercioReader;

// A match of the RTS, which the library steps, hashes and repairs. Until a network match has
// loaded, whatever reads its state gives `TERCIO_NONE`. The text that it hands out is valid until
// it is freed.
typedef struct TercioRts TercioRts;

// Records your own game when it is played without a network. A thread does the writing.
typedef struct TercioWriter TercioWriter;

// A number times 65,536. The functions round to the nearest and saturate, alike on both sides of
// zero. Compare two as integers.
typedef int32_t TercioFx;

// 0 or 1 from the library. To it, anything but 0 is true.
typedef uint8_t TercioBool;

// The hash of a state. All zeros stands for none.
typedef struct TercioHash {
  // Its bytes.
  uint8_t bytes[32];
} TercioHash;

// A direction, in 65,536ths of a circle from the x axis toward the y axis.
typedef uint16_t TercioAngle;

// A point, or the vector from one to another. On a map the unit is a cell, and y runs down.
typedef struct TercioVec {
  // The first coordinate.
  TercioFx x;
  // The second coordinate.
  TercioFx y;
} TercioVec;

// What every peer of a match starts from.
typedef struct TercioHeader {
  // Its sizeof.
  uint32_t size;
  // The revision of the game's behaviour. Default 1.
  uint32_t revision;
  // The game's name, of up to 64 bytes.
  const char *game;
  // The seed for the game's dice.
  uint64_t seed;
  // The match ends with the turn in which this many ticks have run. By default it has no limit.
  uint64_t tick_limit;
  // The game's own map and rules, which travel to every peer and into the replay.
  const uint8_t *setup;
  // How many bytes `setup` has.
  size_t setup_length;
  // How many seats there are. Each starts as a player's, on a team of its own.
  uint32_t seats;
  // Ticks in a second. Default 20.
  uint32_t tick_rate;
  // Ticks in a turn. By default a turn takes about 100 ms.
  uint32_t ticks_per_turn;
} TercioHeader;

// A file on disk, or its bytes in memory.
typedef struct TercioFile {
  // Its sizeof.
  uint32_t size;
  // Where it is. With `data`, this only names it in messages and may be NULL.
  const char *path;
  // Its bytes, or NULL to read them from `path`.
  const uint8_t *data;
  // How many bytes `data` has.
  size_t length;
} TercioFile;

// One place in a match.
typedef struct TercioSeat {
  // Its sizeof.
  uint32_t size;
  // Seats with the same team are allies.
  uint32_t team;
  // The player's name. It is untrusted text. NULL leaves it as it is.
  const char *name;
  // A `TercioOccupant`.
  uint32_t occupant;
  // Whether a player has taken it. Only a peer's match tells this and the next two.
  TercioBool is_taken;
  // Whether that player is ready to start.
  TercioBool is_ready;
  // Whether that player owns the lobby.
  TercioBool is_owner;
} TercioSeat;

// A seat's number from 0, or a negative constant.
typedef int32_t TercioSeatId;

// One seat's part of an outcome.
typedef struct TercioSeatOutcome {
  // Its sizeof.
  uint32_t size;
  // The seat's team.
  uint32_t team;
  // A `TercioSeatResult`.
  uint32_t result;
  // 1 is best, and equals share one. 0 is no rank.
  uint32_t rank;
  // One more than the turn at which the player left, or 0 if it stayed.
  uint64_t left_after;
} TercioSeatOutcome;

// An outcome in short.
typedef struct TercioOutcomeInfo {
  // Its sizeof.
  uint32_t size;
  // A `TercioEndReason`.
  uint32_t end;
  // The team of the seats that won, or -1 unless there is just one.
  int32_t winning_team;
} TercioOutcomeInfo;

// One of a seat's figures.
typedef struct TercioStatistic {
  // Its sizeof.
  uint32_t size;
  // Its name, such as "kills".
  const char *name;
  // Its value.
  int64_t value;
} TercioStatistic;

// How to enter a match. A guest needs only an invitation as its `address`, and anybody else needs a
// `match_name` too.
typedef struct TercioPeerOptions {
  // Its sizeof.
  uint32_t size;
  // The revision of your game. By default that of `match`, or else 1.
  uint32_t revision;
  // The name of your game. By default that of `match` or the invitation. The RTS ignores this and `revision`.
  const char *game;
  // Where to listen, as "HOST:PORT", with port 0 for a free one. Or where to join: an invitation, or
  // "HOST:PORT".
  const char *address;
  // The match's name. Letter case and spaces around it do not count.
  const char *match_name;
  // The match to host; or when joining, to create if the relay does not have it.
  const struct TercioMatch *match;
  // The fingerprint of the relay or host to join, in hexadecimal. An address that is no invitation
  // needs exactly one of this, `authority_file` and `system_authorities`.
  const char *fingerprint;
  // A PEM file of authorities, of which one certifies the host's name.
  const char *authority_file;
  // The name that other players see.
  const char *player_name;
  // The match's password, or the one to set for a match that this peer hosts or creates.
  const char *password;
  // A matchmaker's ticket for a seat.
  const char *ticket;
  // The player's key, created if it is absent. The same file reclaims a seat after a restart.
  const char *identity_file;
  // Where to record the match. If the name is taken, the replay gets a free one beside it, which
  // `TercioPeerInfo` has.
  const char *replay_file;
  // Whether an authority that this system trusts certifies the host's name.
  TercioBool system_authorities;
  // Whether to watch, and take no seat.
  TercioBool spectate;
  // Whether the player is ready only after a `TERCIO_REQUEST_READY`.
  TercioBool not_ready;
  // A folder in which to record the match and to keep the key to the seat, so that the same options
  // get the seat back after a crash. "" is `TERCIO_HOME`, or else the platform's usual folder.
  const char *home;
  // Tells this player from others in `home` whose options are the same. It is sent to nobody.
  const char *label;
  // Whether to replace an older replay at `replay_file`. Any other file is then refused.
  TercioBool overwrite;
  // Whether to record nothing, even with a `home`.
  TercioBool no_replay;
  // When hosting, the relay at which to meet the guests, so that no port need be open: its
  // invitation, or "HOST:PORT" with whom to trust there. Then listen on "[::]:0".
  const char *via;
  // When hosting without `via`, the "HOST" or "HOST:PORT" to put in the invitation.
  const char *public_address;
  // Whether to keep this machine's address from the other players, by sending everything through
  // the relay.
  TercioBool hide_address;
  // Whether to announce a hosted match on the local network.
  TercioBool announce;
} TercioPeerOptions;

// An event of the lobby, the players or the link. What it points to is valid until the next poll for an event.
typedef struct TercioEvent {
  // Its sizeof.
  uint32_t size;
  // Which fields count.
  TercioEventKind kind;
  // A number.
  uint64_t value;
  // Untrusted text, or "".
  const char *text;
  // Several players.
  const TercioSeatId *seats;
  // How many `seats` has.
  size_t seat_count;
  // A player, or `TERCIO_NO_SEAT`.
  TercioSeatId seat;
} TercioEvent;

// The turns to predict on top of those that the steps have handed out. Each has one tick.
typedef struct TercioForecast {
  // Its sizeof.
  uint32_t size;
  // How many there are: none under lockstep, or while the game catches up.
  uint32_t turns;
  // The number of the first.
  uint64_t first_turn;
} TercioForecast;

// One match of a relay. Its text is untrusted.
typedef struct TercioListing {
  // Its sizeof.
  uint32_t size;
  // The game's revision.
  uint32_t revision;
  // The game's name.
  const char *game;
  // The name to join it by.
  const char *name;
  // "lobby", "loading", "playing", "recovering", "ending" or "finished".
  const char *phase;
  // How many turns it has had.
  uint64_t turns;
  // How many seats it has.
  uint32_t seats;
  // How many players are in it.
  uint32_t players;
  // How many watch it.
  uint32_t spectators;
  // Whether entering takes a password or a ticket.
  TercioBool is_locked;
  // The word to join it by.
  const char *invitation;
} TercioListing;

// A request to the host.
typedef struct TercioRequest {
  // Its sizeof.
  uint32_t size;
  // A `TercioRequestKind`, which says which fields count.
  uint32_t kind;
  // A seat.
  TercioSeatId seat;
  // A number.
  uint32_t value;
  // An option's name.
  const char *key;
  // A name, an option's value or a line of chat.
  const char *text;
  // A setup.
  const uint8_t *data;
  // How many bytes `data` has.
  size_t length;
} TercioRequest;

// A peer's status. What it points to is valid until the next such reading.
typedef struct TercioPeerInfo {
  // Its sizeof.
  uint32_t size;
  // Whether and how the match has ended.
  TercioEnding ending;
  // This player's seat. A spectator has none, nor has a peer that has not joined yet.
  TercioSeatId seat;
  // The hosting player, or `TERCIO_NO_SEAT` under a dedicated relay.
  TercioSeatId host;
  // The address of this peer's socket. Guests of a host join its port.
  const char *address;
  // The fingerprint of this peer's identity. Guests of a host pin it.
  const char *fingerprint;
  // Why the peer failed, or "".
  const char *failure;
  // Why the replay is not being written at present, or "".
  const char *recording_trouble;
  // The final hash that the host announced, if it has.
  struct TercioHash final_hash;
  // Where the present lies between the last tick and the next, from 0 to 1, for smooth drawing.
  float tick_progress;
  // Whether the match is paused.
  TercioBool is_paused;
  // Whether this peer is connected, and has no backlog of turns to run.
  TercioBool is_current;
  // Where the match is recorded, or "". Read it again after `tercio_peer_close`, which may move or
  // remove the file.
  const char *replay_file;
  // Why the options' `home` cannot be used, or "". Play goes on without it.
  const char *home_trouble;
  // The word with which others join this match, as their `address`. It is "" until a guest has
  // reached its host.
  const char *invitation;
} TercioPeerInfo;

// How a match has gone on one peer so far.
typedef struct TercioReport {
  // Its sizeof.
  uint32_t size;
  // The latest hash of its own state.
  struct TercioHash hash;
  // The turns that it has played.
  uint64_t turns;
  // Commands that it accepted from its game.
  uint64_t commands_sent;
  // Those that it has seen run.
  uint64_t commands_executed;
  // Those dropped as too old.
  uint64_t commands_expired;
  // Those that ran in a later turn than they were meant for.
  uint64_t commands_merged;
  // The median time from giving a command to the tick that shows it, or 0 before any.
  uint64_t latency_p50_ms;
  // The 99th percentile of the same.
  uint64_t latency_p99_ms;
  // How long the game stood still or slowed down for the network.
  uint64_t stall_ms;
  // UDP payload sent.
  uint64_t bytes_up;
  // UDP payload received.
  uint64_t bytes_down;
  // How often a host let it in again.
  uint64_t reconnects;
  // The desyncs that it has heard of, on any peer.
  uint64_t desyncs;
  // How often its own state was put right.
  uint64_t repairs;
  // How often it took back ticks that it had run.
  uint64_t rollbacks;
  // How many ticks it took back for a wrong guess.
  uint64_t rollback_ticks;
  // How many of the ticks that it shows now are not confirmed.
  uint64_t predicted_ticks;
} TercioReport;

// The next thing for a game loop to do. What it points to is valid until the next poll for a step.
typedef struct TercioStep {
  // Its sizeof.
  uint32_t size;
  // Which fields count.
  TercioStepKind kind;
  // The number of a turn that begins.
  uint64_t turn;
  // A snapshot.
  const uint8_t *data;
  // How many bytes `data` has.
  size_t length;
  // The snapshot that `data` should have been.
  const uint8_t *expected;
  // How many bytes `expected` has.
  size_t expected_length;
  // Whether the turn is in the past, and runs only to catch up or to repair: play no sounds for it.
  TercioBool is_past;
} TercioStep;

// One thing that happens in a turn.
typedef struct TercioEntry {
  // Its sizeof.
  uint32_t size;
  // Which fields count.
  TercioEntryKind kind;
  // Who acts. It is one of the match's seats, except at the end.
  TercioSeatId seat;
  // The tick, counted from the turn's first.
  uint32_t tick;
  // Its place among all of its sender's commands and inputs.
  uint64_t sequence;
  // Another player's bytes, which may be anything. They are valid until the next turn or step.
  const uint8_t *data;
  // How many bytes `data` has.
  size_t length;
  // How long before the turn the sender's view was, in sixteenths of a tick.
  uint32_t age_sixteenths;
  // A `TercioEndReason`.
  uint32_t end;
} TercioEntry;

// A turn of a replay.
typedef struct TercioTurn {
  // Its sizeof.
  uint32_t size;
  // Whether the file has a hash of the state after it.
  TercioBool has_hash;
  // How many turns precede it.
  uint64_t number;
} TercioTurn;

// Names one unit or building. Once it dies, the id names nothing.
typedef uint32_t TercioUnitId;

// The units and buildings in sight, in arrays of `count` rows. The arrays belong to the match, and
// are valid until its columns are read again or it is freed.
typedef struct TercioUnitColumns {
  // Its sizeof.
  uint32_t size;
  // The rows.
  size_t count;
  // What names each in a command.
  const TercioUnitId *ids;
  // Their types.
  const uint16_t *types;
  // Each owner's seat, or -1 for nobody and -2 for the creeps.
  const int32_t *owners;
  // Where to draw each centre in this frame, as x and y in cells: two numbers a row.
  const float *positions;
  // The ways that they face, in radians from the x axis towards the y axis.
  const float *facings;
  // Health now.
  const int32_t *health;
  // Health when unhurt.
  const int32_t *max_health;
  // Sums of `TercioUnitFlag`s.
  const uint32_t *flags;
  // The length of `appeared`.
  size_t appeared_count;
  // The rows that the last reading lacked.
  const size_t *appeared;
  // The length of `vanished`.
  size_t vanished_count;
  // The ids that only the last reading had. Handle them before `appeared`.
  const TercioUnitId *vanished;
} TercioUnitColumns;

// Something for units to do.
typedef struct TercioOrder {
  // Its sizeof.
  uint32_t size;
  // A `TercioOrderKind`, which says which fields count.
  uint32_t kind;
  // A place. It is rounded to an eighth of a cell.
  struct TercioVec point;
  // A unit or building.
  TercioUnitId unit;
  // A type, an inventory slot or an item's id.
  uint32_t which;
  // A `TercioTargetKind`, which chooses between `point` and `unit`.
  uint32_t target;
} TercioOrder;

// One seat's player. What only its team may know is 0 to others.
typedef struct TercioPlayer {
  // Its sizeof.
  uint32_t size;
  // The team.
  uint32_t team;
  // Gold in hand.
  uint64_t gold;
  // Lumber in hand.
  uint64_t lumber;
  // The supply that units use, those in queues included.
  uint64_t supply_used;
  // The supply that they may use.
  uint64_t supply_limit;
  // Whether the seat is occupied, and its match is not decided.
  TercioBool is_playing;
  // Whether the viewer may command its units.
  TercioBool is_commanded;
  // Whether the viewer lets it command the viewer's units.
  TercioBool is_trusted;
  // The name of its faction, or "".
  const char *faction;
} TercioPlayer;

// What a player has of one resource. It is 0 to other teams.
typedef struct TercioStock {
  // Its sizeof.
  uint32_t size;
  // The share of each load that upkeep takes, from 0 to 1.
  TercioFx tax;
  // How much is in hand.
  uint64_t amount;
} TercioStock;

// Something that happened in the game.
typedef struct TercioRtsEvent {
  // Its sizeof.
  uint32_t size;
  // Which fields count.
  TercioRtsEventKind kind;
  // An amount, a level or an owner.
  int64_t value;
  // Where, if it happened at a place.
  struct TercioVec at;
  // A unit, or `TERCIO_NO_UNIT`.
  TercioUnitId unit;
  // Another unit, or `TERCIO_NO_UNIT`.
  TercioUnitId other;
  // An owner.
  TercioSeatId seat;
  // A type or a reason.
  uint32_t which;
  // How certain it is.
  TercioMark mark;
  // Whether it is reported for the first time, which is when to play its sound.
  TercioBool is_new;
  // Another place.
  struct TercioVec from;
  // Another seat.
  TercioSeatId ally;
} TercioRtsEvent;

// A type of one of the sorts that rules define. What its sort lacks is 0.
typedef struct TercioType {
  // Its sizeof.
  uint32_t size;
  // A `TercioSort`.
  uint32_t sort;
  // Its name in the rules.
  const char *name;
  // Its number.
  uint32_t type;
  // Its price in gold.
  uint32_t gold;
  // Its price in lumber.
  uint32_t lumber;
  // The supply that it uses.
  uint32_t supply;
  // The seconds that it takes to train, build or research.
  TercioFx seconds;
  // The side of the square of cells that a building blocks.
  uint32_t footprint;
  // What an ability or an item is used on.
  TercioAim aim;
  // Why the viewer cannot order this unit or research now.
  TercioRefusal refusal;
  // Whether the viewer has done this research.
  TercioBool is_researched;
  // Whether the unit flies.
  TercioBool flies;
  // What players see it called. It is untrusted text, as the next is.
  const char *title;
  // What players are told of it.
  const char *description;
  // Its whole price, by resource. For an ability it is that of a cast of the first rank.
  uint32_t price[TERCIO_RTS_MAX_RESOURCES];
  // In the list of `tercio_rts_offers`, how the unit offers it.
  TercioOffer offer;
} TercioType;

// What a panel shows of one unit. Its foe, job and rally point are empty to other teams.
typedef struct TercioUnitDetail {
  // Its sizeof.
  uint32_t size;
  // Its armour, with every change applied, as for the next six.
  TercioFx armour;
  // The least damage of a hit.
  int32_t min_damage;
  // The most damage of a hit.
  int32_t max_damage;
  // Ticks between blows.
  uint32_t cooldown_ticks;
  // Cells of range.
  TercioFx range;
  // Cells a tick.
  TercioFx pace;
  // Whole cells of sight.
  uint32_t sight;
  // Whom it is fighting, or `TERCIO_NO_UNIT`.
  TercioUnitId foe;
  // How far along a building's job in hand is, from 0 to 1.
  TercioFx job_progress;
  // A `TercioTargetKind`: where a building's new units go.
  uint32_t rally;
  // That place.
  struct TercioVec rally_point;
  // That unit.
  TercioUnitId rally_unit;
  // A hero's level, from 1. Others have 0.
  uint32_t level;
  // All that a hero has earned.
  uint32_t experience;
  // Ranks that a hero has yet to learn.
  uint32_t skill_points;
  // The cells within which a target is too near to be attacked.
  TercioFx min_range;
  // Whole cells within which it detects invisible units.
  uint32_t detection;
  // The ability that it is casting or channelling, or -1.
  int32_t casting;
  // The ticks until a summoned unit vanishes, or 0.
  uint32_t ticks_left;
  // What it is aboard, or `TERCIO_NO_UNIT`.
  TercioUnitId carrier;
  // How much it carries of a resource other than gold and lumber.
  uint32_t other_load;
  // That resource, or 0 if it carries none.
  uint32_t other_resource;
  // Whether it channels the ability in `casting`, and is past the cast time.
  TercioBool is_channelling;
} TercioUnitDetail;

// One of a unit's abilities.
typedef struct TercioAbility {
  // Its sizeof.
  uint32_t size;
  // Which.
  uint32_t type;
  // From 1; 0 if a hero has not learnt it.
  uint32_t rank;
  // Ticks until it has cooled down.
  uint32_t cooldown_ticks;
  // Whether a hero can learn its next rank now.
  TercioBool can_learn;
  // Whether the player can let the unit use it by itself.
  TercioBool has_autocast;
  // Whether that is on.
  TercioBool autocast;
  // Why it cannot be used now, whatever the target.
  TercioRefusal refusal;
} TercioAbility;

// Something in a building's queue.
typedef struct TercioJob {
  // Its sizeof.
  uint32_t size;
  // `TERCIO_SORT_UNIT` or `TERCIO_SORT_RESEARCH`.
  uint32_t sort;
  // Its type.
  uint32_t type;
  // Whether the building itself becomes that type.
  TercioBool is_upgrade;
} TercioJob;

// What it takes to draw a unit or building.
typedef struct TercioUnit {
  // Its sizeof.
  uint32_t size;
  // What names it in a command.
  TercioUnitId id;
  // A small number that no other living unit has, for indexing your own arrays.
  uint32_t slot;
  // Its type.
  uint32_t type;
  // A seat, `TERCIO_CREEPS` or `TERCIO_NO_SEAT`.
  TercioSeatId owner;
  // A sum of `TercioUnitFlag`s.
  uint32_t flags;
  // Its centre.
  struct TercioVec position;
  // Its centre a tick ago, to draw it between ticks.
  struct TercioVec previous_position;
  // The radius of its body, or half the side of its footprint.
  TercioFx radius;
  // Health now.
  int32_t health;
  // Health when unhurt.
  int32_t max_health;
  // Mana now.
  int32_t mana;
  // Mana when full.
  int32_t max_mana;
  // How far a building is built, from 0 to 1. Anything else has 1.
  TercioFx built;
  // The gold that it carries, or what a mine holds.
  uint32_t gold;
  // The lumber that it carries.
  uint32_t lumber;
  // The way it faces.
  TercioAngle facing;
} TercioUnit;

// What a match of the RTS starts from.
typedef struct TercioRtsSetup {
  // Its sizeof.
  uint32_t size;
  // 1 to `TERCIO_RTS_MAX_SEATS`. Each starts as a player's, on a team of its own.
  uint32_t seats;
  // The seed for the dice, and for what the map lacks.
  uint64_t seed;
  // The match ends with the turn in which this many ticks have run. By default it has no limit.
  uint64_t tick_limit;
  // A Moving AI or Tiled map. One in memory cannot refer to other files. By default one is generated.
  const struct TercioFile *map;
  // A rules file. One in memory can extend only the built-in rules. By default the built-in rules.
  const struct TercioFile *rules;
  // Ticks in a turn. Default 2.
  uint32_t ticks_per_turn;
  // Extra soldiers for each seat.
  uint32_t army;
  // Whether to leave out the starting bases and the victory rule.
  TercioBool sandbox;
} TercioRtsSetup;

// What verifying found.
typedef struct TercioVerification {
  // Its sizeof.
  uint32_t size;
  // The hash after the last turn of a file that is whole or cut.
  struct TercioHash final_hash;
  // The hash of the map and rules, by which a ladder can tell that they are its own.
  struct TercioHash setup_hash;
  // The digest of a whole file's turns. Recordings of one match share it.
  struct TercioHash log_digest;
  // How many whole turns were read.
  uint64_t turns;
  // How many of them had a hash that held.
  uint64_t checked_turns;
  // The first turn whose hash fails or which cannot be read, or -1.
  int64_t first_bad_turn;
} TercioVerification;

// Where a match has got to, and on which map.
typedef struct TercioRtsInfo {
  // Its sizeof.
  uint32_t size;
  // The ticks that the game has run.
  uint32_t ticks;
  // The turns that have run.
  uint64_t turns;
  // The turns that a replay has, or 0.
  uint64_t replay_turns;
  // The map's name. It is untrusted text.
  const char *map_name;
  // The map's columns.
  uint32_t width;
  // The map's rows.
  uint32_t height;
  // Whose view is read, or `TERCIO_NO_SEAT` for the one without fog.
  TercioSeatId viewer;
  // Whether it is night.
  TercioBool is_night;
} TercioRtsInfo;

// A building that was seen and is now out of sight. It may be gone.
typedef struct TercioRemembered {
  // Its sizeof.
  uint32_t size;
  // What names it in an order.
  TercioUnitId id;
  // Its type.
  uint32_t type;
  // Whose it was.
  TercioSeatId owner;
  // Its centre.
  struct TercioVec position;
} TercioRemembered;

// A projectile in flight.
typedef struct TercioProjectile {
  // Its sizeof.
  uint32_t size;
  // The type of the unit that fired it.
  uint32_t type;
  // Whose that unit is.
  TercioSeatId owner;
  // Where it is.
  struct TercioVec position;
  // Where it was a tick ago.
  struct TercioVec previous_position;
  // How much of its flight is behind it, from 0 to 1.
  TercioFx progress;
  // Which of that type's weapons fired it, from 0.
  uint32_t weapon;
} TercioProjectile;

// An item that lies on the ground.
typedef struct TercioItem {
  // Its sizeof.
  uint32_t size;
  // What names it in an order.
  uint32_t id;
  // Its type.
  uint32_t type;
  // Where it lies.
  struct TercioVec position;
} TercioItem;

// What a unit has left behind, for an ability to use.
typedef struct TercioCorpse {
  // Its sizeof.
  uint32_t size;
  // The id that the unit had.
  TercioUnitId id;
  // Its type.
  uint32_t type;
  // Whose it was.
  TercioSeatId owner;
  // Where it lies.
  struct TercioVec position;
} TercioCorpse;

// One part of a custom game's interface. Its texts are untrusted, and have the players' names in them.
typedef struct TercioWidget {
  // Its sizeof.
  uint32_t size;
  // A `TercioWidgetKind`.
  uint32_t kind;
  // What `tercio_rts_press` takes for a button or a choice. It is empty for a message.
  const char *name;
  // Its main text.
  const char *text;
  // Its other texts. It may be empty.
  const char *detail;
  // The tick at which a message or a countdown goes, or 0.
  uint32_t end_tick;
} TercioWidget;

// Nobody: a spectator, a relay, or the owner of a mine.
#define TERCIO_NO_SEAT -1

// The number 1.
#define TERCIO_FX_ONE 65536

// An id that names nothing.
#define TERCIO_NO_UNIT 4294967295

// The owner of creeps, who are hostile to every player.
#define TERCIO_CREEPS -2

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// Why this thread's latest failed call failed, or "" if none has. It is valid until the next fails.
const char *tercio_last_error(void);

// The library's release, such as "0.2.0".
const char *tercio_version(void);

// Makes dice that have drawn `position` words: 0 at first, or what `tercio_dice_position` gave
// when the state was saved. Different streams of one seed are independent.
TercioStatus tercio_dice_new(uint64_t seed,
                             uint64_t stream,
                             uint64_t position,
                             struct TercioDice **out);

// Frees the dice. NULL is ignored, here and by every function that frees.
void tercio_dice_free(struct TercioDice *dice);

// How many words have been drawn. Save it and hash it with the game's state.
TercioStatus tercio_dice_position(const struct TercioDice *dice, uint64_t *out);

// Draws a word.
TercioStatus tercio_dice_next(struct TercioDice *dice, uint32_t *out);

// Draws one of 0 to `n` - 1, each equally likely, or 0 if `n` is 0.
TercioStatus tercio_dice_below(struct TercioDice *dice, uint32_t n, uint32_t *out);

// Draws one of `low` to `high` inclusive, each equally likely.
TercioStatus tercio_dice_between(struct TercioDice *dice, int32_t low, int32_t high, int32_t *out);

// Draws 1 with this probability, and otherwise 0.
TercioStatus tercio_dice_chance(struct TercioDice *dice, TercioFx probability, TercioBool *out);

// Hashes bytes with BLAKE3. Give it an encoding of the state, not structs: their padding and byte
// order differ between machines.
TercioStatus tercio_hash_bytes(const uint8_t *data, size_t length, struct TercioHash *out);

// Writes a hash as 64 hexadecimal digits and a NUL.
TercioStatus tercio_hash_format(const struct TercioHash *hash,
                                char *out,
                                size_t capacity,
                                size_t *count);

// A whole number.
TercioFx tercio_fx_from_int(int32_t whole);

// The fraction `num` / `den`.
TercioFx tercio_fx_ratio(int32_t num, int32_t den);

// `a` + `b`.
TercioFx tercio_fx_add(TercioFx a, TercioFx b);

// `a` - `b`.
TercioFx tercio_fx_sub(TercioFx a, TercioFx b);

// `a` * `b`.
TercioFx tercio_fx_mul(TercioFx a, TercioFx b);

// `a` / `b`. Dividing by zero saturates, and 0 / 0 is 0.
TercioFx tercio_fx_div(TercioFx a, TercioFx b);

// `a` * `num` / `den`, rounded once and with no overflow on the way.
TercioFx tercio_fx_mul_div(TercioFx a, TercioFx num, TercioFx den);

// The square root, or 0 for a negative number.
TercioFx tercio_fx_sqrt(TercioFx a);

// The largest whole number that is not above `a`.
int32_t tercio_fx_floor(TercioFx a);

// The smallest whole number that is not below `a`.
int32_t tercio_fx_ceil(TercioFx a);

// The nearest whole number. A tie goes away from zero.
int32_t tercio_fx_round(TercioFx a);

// The nearest float, for drawing. Never let it decide state.
float tercio_fx_to_float(TercioFx a);

// Reads a decimal such as "-3.75" without a float.
TercioStatus tercio_fx_parse(const char *decimal, TercioFx *out);

// Writes the shortest decimal that reads back as `a`. `*count` includes the NUL.
TercioStatus tercio_fx_format(TercioFx a, char *out, size_t capacity, size_t *count);

// An angle from whole degrees.
TercioAngle tercio_angle_from_degrees(int32_t degrees);

// The sine.
TercioFx tercio_angle_sin(TercioAngle angle);

// The cosine.
TercioFx tercio_angle_cos(TercioAngle angle);

// The direction of a vector, or 0 for the zero vector.
TercioAngle tercio_vec_angle(struct TercioVec a);

// The vector of `length` in the direction `angle`.
struct TercioVec tercio_vec_polar(TercioAngle angle, TercioFx length);

// The length.
TercioFx tercio_vec_length(struct TercioVec a);

// The same direction with another length. The zero vector stays zero.
struct TercioVec tercio_vec_with_length(struct TercioVec a, TercioFx length);

// `a` turned by `angle`.
struct TercioVec tercio_vec_rotated(struct TercioVec a, TercioAngle angle);

// The dot product, rounded once.
TercioFx tercio_vec_dot(struct TercioVec a, struct TercioVec b);

// The straight distance between two points.
TercioFx tercio_vec_distance(struct TercioVec a, struct TercioVec b);

// The point `step` nearer to `goal`, or `goal` itself if that is within the step.
struct TercioVec tercio_vec_towards(struct TercioVec from, struct TercioVec goal, TercioFx step);

// Describes a match of your own game.
TercioStatus tercio_match_new(const struct TercioHeader *header, struct TercioMatch **out);

// Describes a match that goes on after the first `turns` turns of a replay, or with 0, from where
// its players left. It has no time limit. Host it, or create it on a relay; the other players need
// no file.
TercioStatus tercio_match_resume(const struct TercioFile *file,
                                 uint64_t turns,
                                 struct TercioMatch **out);

// Frees the description. What was made from it is unaffected.
void tercio_match_free(struct TercioMatch *match);

// Reads the match's header, with every default resolved.
TercioStatus tercio_match_header(const struct TercioMatch *match, struct TercioHeader *out);

// Lists the seats in order.
TercioStatus tercio_match_seats(const struct TercioMatch *match,
                                struct TercioSeat *out,
                                size_t capacity,
                                size_t *count);

// Sets a seat's team, name and occupant.
TercioStatus tercio_match_set_seat(struct TercioMatch *match,
                                   TercioSeatId seat,
                                   const struct TercioSeat *value);

// Reads one of a seat's choices, such as "faction". Gives `TERCIO_NONE` if it is not set.
TercioStatus tercio_match_option(const struct TercioMatch *match,
                                 TercioSeatId seat,
                                 const char *key,
                                 const char **out);

// Sets one of a seat's choices.
TercioStatus tercio_match_set_option(struct TercioMatch *match,
                                     TercioSeatId seat,
                                     const char *key,
                                     const char *value);

// Changes a setting of the protocol, such as "topology" to "mesh" or "pauses" to "5". "null" unsets
// an optional one. Ranges are checked when the match is hosted or created.
TercioStatus tercio_match_set(struct TercioMatch *match, const char *name, const char *value);

// Reads a setting, spelt as `tercio_match_set` takes it.
TercioStatus tercio_match_get(const struct TercioMatch *match, const char *name, const char **out);

// Makes an outcome with no seats yet. `end` is a `TercioEndReason`.
TercioStatus tercio_outcome_new(uint32_t end, struct TercioOutcome **out);

// Frees the outcome.
void tercio_outcome_free(struct TercioOutcome *outcome);

// Adds the next seat.
TercioStatus tercio_outcome_add_seat(struct TercioOutcome *outcome,
                                     const struct TercioSeatOutcome *value);

// Sets a named figure of a seat that has been added.
TercioStatus tercio_outcome_set_statistic(struct TercioOutcome *outcome,
                                          TercioSeatId seat,
                                          const char *name,
                                          int64_t value);

// Reads why the match ended, and who won.
TercioStatus tercio_outcome_info(const struct TercioOutcome *outcome,
                                 struct TercioOutcomeInfo *out);

// Lists the seats in order.
TercioStatus tercio_outcome_seats(const struct TercioOutcome *outcome,
                                  struct TercioSeatOutcome *out,
                                  size_t capacity,
                                  size_t *count);

// Lists a seat's figures by name.
TercioStatus tercio_outcome_statistics(const struct TercioOutcome *outcome,
                                       TercioSeatId seat,
                                       struct TercioStatistic *out,
                                       size_t capacity,
                                       size_t *count);

// Gives the place and the cause of the fault that ended a match, or `TERCIO_NONE` if none did. It is
// untrusted text.
TercioStatus tercio_outcome_fault(const struct TercioOutcome *outcome,
                                  const char **out);

// Hosts `options->match` on `options->address`, and enters it. With `via`, it waits up to twenty
// seconds for that relay.
TercioStatus tercio_peer_host(const struct TercioPeerOptions *options, struct TercioPeer **out);

// Sets out to join a match at a relay or host. It waits only for a name to be looked up. A refusal,
// or ten seconds without an answer, comes as `TERCIO_EVENT_ENDED`.
TercioStatus tercio_peer_join(const struct TercioPeerOptions *options, struct TercioPeer **out);

// Leaves the match if it goes on, and waits up to twenty seconds until the others have heard and the
// replay is written. Fails if the replay lacks part of the match. The peer can still be read.
TercioStatus tercio_peer_close(struct TercioPeer *peer);

// Frees the handle. The last one closes the peer.
void tercio_peer_free(struct TercioPeer *peer);

// Sleeps until there may be something to do, or for `limit_ms` at most. A loop without a display
// calls it between polls. Other threads' calls on the peer wait meanwhile.
TercioStatus tercio_peer_wait(struct TercioPeer *peer, uint32_t limit_ms);

// Gives a command, which runs exactly once. `seat` is this player's, `TERCIO_NO_SEAT` for the same,
// or a bot's that this peer runs. `id`, which may be NULL, names it in `TERCIO_EVENT_EXPIRED`.
TercioStatus tercio_peer_submit(struct TercioPeer *peer,
                                TercioSeatId seat,
                                const uint8_t *data,
                                size_t length,
                                uint64_t *id);

// Sets what a seat holds, such as a stick. `seat` is as for a command. Setting it to what it is
// costs nothing.
TercioStatus tercio_peer_set_input(struct TercioPeer *peer,
                                   TercioSeatId seat,
                                   const uint8_t *data,
                                   size_t length);

// Says that the game has ended the match in the turn that just ran. A few more turns follow; take
// them without changing the state.
TercioStatus tercio_peer_report_over(struct TercioPeer *peer);

// Says that this player is out of the game, so that nobody waits for it any more.
TercioStatus tercio_peer_report_defeated(struct TercioPeer *peer);

// Takes the next event, or gives `TERCIO_NONE`.
TercioStatus tercio_peer_poll_event(struct TercioPeer *peer, struct TercioEvent *out);

// Under rollback, forecasts the turns up to the present. Call it each frame after the last step,
// and run them on a copy of the state. A game that never does shows confirmed turns, and plays
// along all the same.
TercioStatus tercio_peer_forecast(struct TercioPeer *peer, struct TercioForecast *out);

// Makes `tercio_peer_next_entry` hand out the entries of a turn that have arrived. Gives `TERCIO_NONE` for
// one that the latest forecast lacks.
TercioStatus tercio_peer_open_forecast(struct TercioPeer *peer,
                                       uint64_t turn);

// Says whether a forecast turn holds all that a seat does in it. If not, guess the seat's input.
TercioStatus tercio_peer_is_known(const struct TercioPeer *peer,
                                  TercioSeatId seat,
                                  uint64_t turn,
                                  TercioBool *out);

// Counts, for the report, that the game took back this many predicted ticks.
TercioStatus tercio_peer_report_rollback(struct TercioPeer *peer, uint64_t ticks);

// Asks a relay for its matches, and waits up to twenty seconds. Of the options it needs the address
// and whom to trust.
TercioStatus tercio_directory_fetch(const struct TercioPeerOptions *options,
                                    struct TercioDirectory **out);

// Listens for just over a second for the matches that are announced on the local network.
TercioStatus tercio_directory_listen(struct TercioDirectory **out);

// Measures the round trip to a relay, which has four seconds to answer. Of the options it needs the
// address and whom to trust. Several threads may measure at once.
TercioStatus tercio_round_trip(const struct TercioPeerOptions *options, uint64_t *microseconds);

// Frees the directory.
void tercio_directory_free(struct TercioDirectory *directory);

// Lists the matches.
TercioStatus tercio_directory_matches(const struct TercioDirectory *directory,
                                      struct TercioListing *out,
                                      size_t capacity,
                                      size_t *count);

// Asks something of the host. A refusal comes as `TERCIO_EVENT_DENIED`.
TercioStatus tercio_peer_request(struct TercioPeer *peer, const struct TercioRequest *request);

// Gives up the seat, without waiting. `TERCIO_EVENT_ENDED` follows within three seconds.
TercioStatus tercio_peer_quit(struct TercioPeer *peer);

// Reads how the peer stands.
TercioStatus tercio_peer_info(struct TercioPeer *peer, struct TercioPeerInfo *out);

// Reads the peer's figures.
TercioStatus tercio_peer_report(const struct TercioPeer *peer, struct TercioReport *out);

// Copies the match as it stands, with the lobby's seats. Gives `TERCIO_NONE` until the host has
// sent it. It is final from `TERCIO_STEP_START` on.
TercioStatus tercio_peer_match(const struct TercioPeer *peer, struct TercioMatch **out);

// Copies the outcome that the host announced, or gives `TERCIO_NONE` unless the match finished.
TercioStatus tercio_peer_outcome(const struct TercioPeer *peer, struct TercioOutcome **out);

// Lists the bots' seats for which this peer gives commands. They pass on when a player leaves.
TercioStatus tercio_peer_bots(const struct TercioPeer *peer,
                              TercioSeatId *out,
                              size_t capacity,
                              size_t *count);

// Takes the next step. Call it each frame until it gives `TERCIO_NONE`, which it does after a
// bounded amount of work.
TercioStatus tercio_peer_poll_step(struct TercioPeer *peer, struct TercioStep *out);

// Takes the next entry of the turn that is running, or gives `TERCIO_NONE` after the last.
TercioStatus tercio_peer_next_entry(struct TercioPeer *peer, struct TercioEntry *out);

// Answers that the state is built, loaded or compared.
TercioStatus tercio_peer_answer_done(struct TercioPeer *peer);

// Answers with the state's hash.
TercioStatus tercio_peer_answer_hash(struct TercioPeer *peer, const struct TercioHash *hash);

// Answers with the whole state, encoded. A game that cannot sets "snapshots" to "false".
TercioStatus tercio_peer_answer_snapshot(struct TercioPeer *peer,
                                         const uint8_t *data,
                                         size_t length);

// Names a field in which the compared snapshots differ. The first 32 reach the report.
TercioStatus tercio_peer_add_difference(struct TercioPeer *peer,
                                        const char *path,
                                        const char *actual,
                                        const char *expected);

// Answers with how the match ended. The players' outcomes must be equal to count as agreed.
TercioStatus tercio_peer_answer_outcome(struct TercioPeer *peer,
                                        const struct TercioOutcome *outcome);

// Answers that the step cannot be done. The peer works around a failure to save, load or compare;
// any other ends the match for it.
TercioStatus tercio_peer_answer_failed(struct TercioPeer *peer, const char *reason);

// Opens a replay of any game.
TercioStatus tercio_reader_open(const struct TercioFile *file, struct TercioReader **out);

// Frees the reader.
void tercio_reader_free(struct TercioReader *reader);

// Copies the match's header and seats. Check its game and revision before you run it.
TercioStatus tercio_reader_match(const struct TercioReader *reader, struct TercioMatch **out);

// Takes the next turn, or gives `TERCIO_NONE` after the last. A file that is cut or damaged fails
// once, after the last turn that can be read. The digest and signature come last, so only
// `TERCIO_NONE` proves the turns. Neither covers chat.
TercioStatus tercio_reader_next_turn(struct TercioReader *reader, struct TercioTurn *out);

// Takes the next entry of that turn, or gives `TERCIO_NONE` after the last.
TercioStatus tercio_reader_next_entry(struct TercioReader *reader, struct TercioEntry *out);

// Checks the hash of your state after that turn, or once the turns have run out, the final hash.
// Gives `TERCIO_NONE` if the file has none to compare it with.
TercioStatus tercio_reader_check(const struct TercioReader *reader, const struct TercioHash *hash);

// Copies the outcome that the file claims. Gives `TERCIO_NONE` until the turns have run out.
TercioStatus tercio_reader_outcome(const struct TercioReader *reader, struct TercioOutcome **out);

// Starts a replay of `match` at `path`. If that is taken, the replay gets a free name beside it,
// which `tercio_writer_path` gives.
TercioStatus tercio_writer_create(const char *path,
                                  const struct TercioMatch *match,
                                  struct TercioWriter **out);

// As `tercio_writer_create`, but replaces an older replay at `path`. Any other file is refused.
TercioStatus tercio_writer_create_overwriting(const char *path,
                                              const struct TercioMatch *match,
                                              struct TercioWriter **out);

// Gives the path of the replay. The text is valid until the writer is freed.
TercioStatus tercio_writer_path(const struct TercioWriter *writer, const char **out);

// Frees the writer. A replay that was not finished reads as cut, and can be resumed.
void tercio_writer_free(struct TercioWriter *writer);

// Adds a command of up to 1 MiB to the present turn.
TercioStatus tercio_writer_command(struct TercioWriter *writer,
                                   TercioSeatId seat,
                                   const uint8_t *data,
                                   size_t length);

// Adds a change of a held input, at a tick that is counted from the present turn's first.
TercioStatus tercio_writer_input(struct TercioWriter *writer,
                                 TercioSeatId seat,
                                 uint32_t tick,
                                 const uint8_t *data,
                                 size_t length);

// Ends the present turn. `hash` is that of the state after it, or NULL.
TercioStatus tercio_writer_end_turn(struct TercioWriter *writer, const struct TercioHash *hash);

// Ends the present turn as the last, and waits until the file is written.
TercioStatus tercio_writer_finish(struct TercioWriter *writer,
                                  const struct TercioHash *hash,
                                  const struct TercioOutcome *outcome);

// Hosts a match from `tercio_rts_match_new`, as `tercio_peer_host` does.
TercioStatus tercio_rts_host(const struct TercioPeerOptions *options, struct TercioRts **out);

// Sets out to join a match, as `tercio_peer_join` does.
TercioStatus tercio_rts_join(const struct TercioPeerOptions *options, struct TercioRts **out);

// Starts a match without a network. The standard bot plays the bots' seats, and you command the
// others. It is recorded to `replay_file`, unless that is NULL. If that name is taken, the replay
// gets a free one beside it, which `tercio_rts_replay_path` gives.
TercioStatus tercio_rts_skirmish(const struct TercioMatch *match,
                                 const char *replay_file,
                                 struct TercioRts **out);

// As `tercio_rts_skirmish`, but replaces an older replay at `replay_file`. Any other file is refused.
TercioStatus tercio_rts_skirmish_overwriting(const struct TercioMatch *match,
                                             const char *replay_file,
                                             struct TercioRts **out);

// Copies a skirmish, with its bots and its viewer. The copy goes on by itself, and is not recorded.
TercioStatus tercio_rts_clone(const struct TercioRts *rts, struct TercioRts **out);

// Gives the path to which the match is recorded, or `TERCIO_NONE` if it is not.
TercioStatus tercio_rts_replay_path(struct TercioRts *rts, const char **out);

// Opens a replay at its start. One that is cut or damaged plays as far as it is sound. One
// whose turns or header fail its digest or signature is refused.
TercioStatus tercio_rts_playback(const struct TercioFile *file, struct TercioRts **out);

// Frees the match. A skirmish that had not ended leaves a cut replay, which can be resumed.
void tercio_rts_free(struct TercioRts *rts);

// Gives a handle on the peer of a network match, for its lobby, events, requests and figures.
// Free it too, before or after the match. Gives `TERCIO_NONE` for a skirmish or a replay.
TercioStatus tercio_rts_peer(const struct TercioRts *rts, struct TercioPeer **out);

// Moves the match on, and sets `*ticks` to how many ran; `ticks` may be NULL. A network match runs
// those that are due and never waits: call it each frame. A skirmish or a replay runs one turn,
// and gives `TERCIO_NONE` after its last.
TercioStatus tercio_rts_update(struct TercioRts *rts, uint32_t *ticks);

// Puts a replay where `turns` turns have run, or at its end if it has fewer.
TercioStatus tercio_rts_seek(struct TercioRts *rts, uint64_t turns);

// Reads the match from now on as `seat` knows it, or with `TERCIO_NO_SEAT`, without fog. At first
// it is read as this player, or as the first player of a skirmish, or else without fog.
TercioStatus tercio_rts_set_viewer(struct TercioRts *rts, TercioSeatId seat);

// Copies the match's header and seats. `tercio_peer_match` adds a network match's lobby and settings.
TercioStatus tercio_rts_match(const struct TercioRts *rts,
                              struct TercioMatch **out);

// Hashes the state as it stands, without what rollback has predicted. Under state sync, where only
// the referee has the whole state, it gives `TERCIO_NONE` until the referee's final hash is known.
TercioStatus tercio_rts_hash(const struct TercioRts *rts, struct TercioHash *out);

// Copies the outcome so far.
TercioStatus tercio_rts_outcome(const struct TercioRts *rts, struct TercioOutcome **out);

// Reads all units in sight. A network match gives their places between two ticks.
TercioStatus tercio_rts_columns(struct TercioRts *rts, struct TercioUnitColumns *out);

// Stores those of `units` that are the player's own as one of its selections.
//
// Here and in the other commands, `seat` is who acts, and `TERCIO_NO_SEAT` is this player. A command
// that breaks a rule is sent, does nothing, and leads to `TERCIO_RTS_EVENT_REFUSED`.
TercioStatus tercio_rts_select(struct TercioRts *rts,
                               TercioSeatId seat,
                               uint32_t selection,
                               const TercioUnitId *units,
                               size_t count);

// Stores the player's units between two corners; buildings only if there is nothing else.
TercioStatus tercio_rts_select_box(struct TercioRts *rts,
                                   TercioSeatId seat,
                                   uint32_t selection,
                                   struct TercioVec from,
                                   struct TercioVec to);

// Copies one selection to another, or adds it. This sets and recalls control groups.
TercioStatus tercio_rts_copy_selection(struct TercioRts *rts,
                                       TercioSeatId seat,
                                       uint32_t from,
                                       uint32_t to,
                                       TercioBool add);

// Gives an order to those in a selection who can follow it; with `queue`, after their other orders.
TercioStatus tercio_rts_order(struct TercioRts *rts,
                              TercioSeatId seat,
                              uint32_t selection,
                              const struct TercioOrder *order,
                              TercioBool queue);

// Pays for a unit and adds it to a building's queue.
TercioStatus tercio_rts_train(struct TercioRts *rts,
                              TercioSeatId seat,
                              TercioUnitId building,
                              uint32_t unit_type);

// Pays for research and adds it to a building's queue.
TercioStatus tercio_rts_research(struct TercioRts *rts,
                                 TercioSeatId seat,
                                 TercioUnitId building,
                                 uint32_t research);

// Takes the job at `index` out of a building's queue, with a full refund.
TercioStatus tercio_rts_cancel(struct TercioRts *rts,
                               TercioSeatId seat,
                               TercioUnitId building,
                               uint32_t index);

// Pulls down a building under construction, with a partial refund.
TercioStatus tercio_rts_cancel_construction(struct TercioRts *rts,
                                            TercioSeatId seat,
                                            TercioUnitId building);

// Sets where a building's new units go. `target` is a `TercioTargetKind`.
TercioStatus tercio_rts_rally(struct TercioRts *rts,
                              TercioSeatId seat,
                              TercioUnitId building,
                              uint32_t target,
                              struct TercioVec point,
                              TercioUnitId unit);

// Spends one of a hero's skill points on the next rank of an ability.
TercioStatus tercio_rts_learn(struct TercioRts *rts,
                              TercioSeatId seat,
                              TercioUnitId hero,
                              uint32_t ability);

// Buys an item for a hero who stands near a shop.
TercioStatus tercio_rts_buy(struct TercioRts *rts,
                            TercioSeatId seat,
                            TercioUnitId hero,
                            TercioUnitId shop,
                            uint32_t item);

// Pays for turning a building into another type, and adds that to its queue.
TercioStatus tercio_rts_upgrade(struct TercioRts *rts,
                                TercioSeatId seat,
                                TercioUnitId building,
                                uint32_t unit_type);

// Buys a unit at a shop near which one of the player's units stands.
TercioStatus tercio_rts_hire(struct TercioRts *rts,
                             TercioSeatId seat,
                             TercioUnitId shop,
                             uint32_t unit_type);

// Sets whether those in a selection use an ability by themselves.
TercioStatus tercio_rts_autocast(struct TercioRts *rts,
                                 TercioSeatId seat,
                                 uint32_t selection,
                                 uint32_t ability,
                                 TercioBool on);

// Marks a place for the player's team.
TercioStatus tercio_rts_ping(struct TercioRts *rts, TercioSeatId seat, struct TercioVec point);

// Gives an ally some of a resource.
TercioStatus tercio_rts_give(struct TercioRts *rts,
                             TercioSeatId seat,
                             TercioSeatId ally,
                             uint32_t resource,
                             uint32_t amount);

// Lets an ally command the player's units, or stops that.
TercioStatus tercio_rts_share_control(struct TercioRts *rts,
                                      TercioSeatId seat,
                                      TercioSeatId ally,
                                      TercioBool on);

// Gives up the match.
TercioStatus tercio_rts_resign(struct TercioRts *rts, TercioSeatId seat);

// Lists the players by seat.
TercioStatus tercio_rts_players(const struct TercioRts *rts,
                                struct TercioPlayer *out,
                                size_t capacity,
                                size_t *count);

// Lists what a player has of each resource: gold, lumber, and then those that the rules add.
TercioStatus tercio_rts_stocks(const struct TercioRts *rts,
                               TercioSeatId seat,
                               struct TercioStock *out,
                               size_t capacity,
                               size_t *count);

// Lists the events of the latest `tercio_rts_update` that the viewer may know of.
TercioStatus tercio_rts_events(const struct TercioRts *rts,
                               struct TercioRtsEvent *out,
                               size_t capacity,
                               size_t *count);

// Lists what a unit of this type builds, trains, researches, sells and upgrades into: its command card.
TercioStatus tercio_rts_offers(const struct TercioRts *rts,
                               uint32_t type,
                               struct TercioType *out,
                               size_t capacity,
                               size_t *count);

// Says why the viewer cannot take a unit's `TercioOffer` of this type now. `hero` is who would buy
// an item.
TercioStatus tercio_rts_unit_check_offer(const struct TercioRts *rts,
                                         TercioUnitId unit,
                                         uint32_t offer,
                                         uint32_t type,
                                         TercioUnitId hero,
                                         TercioRefusal *out);

// Gives the ticks until a shop has a unit of this type for sale again, or 0 if it has one now.
TercioStatus tercio_rts_unit_restock_ticks(const struct TercioRts *rts,
                                           TercioUnitId unit,
                                           uint32_t type,
                                           uint32_t *out);

// Reads what a panel shows of it.
TercioStatus tercio_rts_unit_detail(const struct TercioRts *rts,
                                    TercioUnitId unit,
                                    struct TercioUnitDetail *out);

// Lists its present order, then those that wait. Other teams see none, here and in the next two.
TercioStatus tercio_rts_unit_orders(const struct TercioRts *rts,
                                    TercioUnitId unit,
                                    struct TercioOrder *out,
                                    size_t capacity,
                                    size_t *count);

// Lists its abilities.
TercioStatus tercio_rts_unit_abilities(const struct TercioRts *rts,
                                       TercioUnitId unit,
                                       struct TercioAbility *out,
                                       size_t capacity,
                                       size_t *count);

// Lists a building's queue, the job in hand first.
TercioStatus tercio_rts_unit_jobs(const struct TercioRts *rts,
                                  TercioUnitId unit,
                                  struct TercioJob *out,
                                  size_t capacity,
                                  size_t *count);

// Lists the types of the abilities whose modifiers and auras act on it.
TercioStatus tercio_rts_unit_buffs(const struct TercioRts *rts,
                                   TercioUnitId unit,
                                   uint32_t *out,
                                   size_t capacity,
                                   size_t *count);

// Lists the type of the item in each slot of a hero's inventory, or -1 for an empty slot.
TercioStatus tercio_rts_unit_items(const struct TercioRts *rts,
                                   TercioUnitId unit,
                                   int32_t *out,
                                   size_t capacity,
                                   size_t *count);

// Lists the uses that are left of the item in each slot, or -1 where there is no such limit.
TercioStatus tercio_rts_unit_charges(const struct TercioRts *rts,
                                     TercioUnitId unit,
                                     int32_t *out,
                                     size_t capacity,
                                     size_t *count);

// Lists the types of the statuses that act on it.
TercioStatus tercio_rts_unit_statuses(const struct TercioRts *rts,
                                      TercioUnitId unit,
                                      uint32_t *out,
                                      size_t capacity,
                                      size_t *count);

// Lists those who are aboard it. Other teams see none.
TercioStatus tercio_rts_unit_passengers(const struct TercioRts *rts,
                                        TercioUnitId unit,
                                        TercioUnitId *out,
                                        size_t capacity,
                                        size_t *count);

// Reads what a click at `point` picks: of those within `slack` of it, a unit before a building, then
// the nearest. Gives `TERCIO_NONE` if nothing is there.
TercioStatus tercio_rts_pick(const struct TercioRts *rts,
                             struct TercioVec point,
                             TercioFx slack,
                             struct TercioUnit *out);

// Lists what `tercio_rts_select_box` would select now.
TercioStatus tercio_rts_pick_box(const struct TercioRts *rts,
                                 struct TercioVec from,
                                 struct TercioVec to,
                                 TercioUnitId *out,
                                 size_t capacity,
                                 size_t *count);

// Lists the living units in one of the viewer's selections.
TercioStatus tercio_rts_selection(const struct TercioRts *rts,
                                  uint32_t selection,
                                  TercioUnitId *out,
                                  size_t capacity,
                                  size_t *count);

// A `TercioRefusal` as a phrase for the player, such as "not enough gold"; or "". It stays valid.
const char *tercio_refusal_text(uint32_t refusal);

// Lists the types of a `TercioSort`, by number.
TercioStatus tercio_rts_types(const struct TercioRts *rts,
                              uint32_t sort,
                              struct TercioType *out,
                              size_t capacity,
                              size_t *count);

// Finds a type of a `TercioSort` by its name, or gives `TERCIO_NONE`.
TercioStatus tercio_rts_find_type(const struct TercioRts *rts,
                                  uint32_t sort,
                                  const char *name,
                                  struct TercioType *out);

// Gives all the rules as JSON, under the keys of a rules file. Fractions are decimal text.
TercioStatus tercio_rts_rules_json(const struct TercioRts *rts, const char **out);

// Describes a match of the RTS. A mistake in the map or rules is named with its file and line.
TercioStatus tercio_rts_match_new(const struct TercioRtsSetup *setup, struct TercioMatch **out);

// Describes a match of the custom game in `folder`, which has a map, `rules.toml` and `script.rhai`.
// Those replace the `map`, `rules` and `sandbox` of `setup`, which must be left unset.
TercioStatus tercio_rts_custom_match_new(const struct TercioRtsSetup *setup,
                                         const char *folder,
                                         struct TercioMatch **out);

// Gives the warnings about the map and rules that `tercio_rts_match_new` read, a line for each. Show
// them to whoever chose those. The text is empty if there are none.
TercioStatus tercio_rts_match_warnings(const struct TercioMatch *match,
                                       const char **out);

// Lists the units and buildings in sight, by slot.
TercioStatus tercio_rts_units(const struct TercioRts *rts,
                              struct TercioUnit *out,
                              size_t capacity,
                              size_t *count);

// Reads one unit or building. This and every `tercio_rts_unit_` function give `TERCIO_NONE` unless
// it is alive, and in sight or aboard a transport of the viewer's team.
TercioStatus tercio_rts_unit(const struct TercioRts *rts,
                             TercioUnitId unit,
                             struct TercioUnit *out);

// Simulates a replay again, and checks every hash. `*out` is also filled when the file is cut,
// damaged, a mismatch or unsupported.
//
// Unless they are NULL or 0: `signer` is the key, in hexadecimal, that must have signed it; after
// `budget_ms` it is given up as unsupported; and `*outcome` is the simulated outcome of a file that
// is whole or cut, and otherwise NULL.
TercioStatus tercio_rts_verify(const struct TercioFile *file,
                               const char *signer,
                               uint32_t budget_ms,
                               struct TercioVerification *out,
                               struct TercioOutcome **outcome);

// Reads where the match has got to.
TercioStatus tercio_rts_info(const struct TercioRts *rts, struct TercioRtsInfo *out);

// Lists the `TercioTile` of every cell, row by row. A tree that is felled in the fog stands until
// its cell is seen.
TercioStatus tercio_rts_terrain(const struct TercioRts *rts,
                                uint8_t *out,
                                size_t capacity,
                                size_t *count);

// Lists the level of every cell, row by row. The lowest is 0, and the highest 15.
TercioStatus tercio_rts_levels(const struct TercioRts *rts,
                               uint8_t *out,
                               size_t capacity,
                               size_t *count);

// Lists the `TercioFog` of every cell, row by row.
TercioStatus tercio_rts_fog(const struct TercioRts *rts,
                            uint8_t *out,
                            size_t capacity,
                            size_t *count);

// Lists the buildings that the viewer remembers. Mines are known from the start.
TercioStatus tercio_rts_remembered(const struct TercioRts *rts,
                                   struct TercioRemembered *out,
                                   size_t capacity,
                                   size_t *count);

// Lists the projectiles in sight.
TercioStatus tercio_rts_projectiles(const struct TercioRts *rts,
                                    struct TercioProjectile *out,
                                    size_t capacity,
                                    size_t *count);

// Lists the items on the ground that are in sight.
TercioStatus tercio_rts_items(const struct TercioRts *rts,
                              struct TercioItem *out,
                              size_t capacity,
                              size_t *count);

// Lists the corpses in sight. There are none unless the rules have an ability that uses them.
TercioStatus tercio_rts_corpses(const struct TercioRts *rts,
                                struct TercioCorpse *out,
                                size_t capacity,
                                size_t *count);

// Says why a building of this type cannot stand centred on the cell at `point`, as far as the viewer knows.
TercioStatus tercio_rts_check_site(const struct TercioRts *rts,
                                   uint32_t type,
                                   struct TercioVec point,
                                   TercioRefusal *out);

// Lists the corners of the route that a unit of this type would take.
TercioStatus tercio_rts_path_preview(const struct TercioRts *rts,
                                     uint32_t type,
                                     struct TercioVec from,
                                     struct TercioVec to,
                                     struct TercioVec *out,
                                     size_t capacity,
                                     size_t *count);

// Lists what a custom game shows the viewer. The texts are valid until the next call of this function.
TercioStatus tercio_rts_widgets(const struct TercioRts *rts,
                                struct TercioWidget *out,
                                size_t capacity,
                                size_t *count);

// Presses a button, with an `answer` of -1, or answers a choice with the index of one of its answers.
TercioStatus tercio_rts_press(struct TercioRts *rts,
                              TercioSeatId seat,
                              const char *name,
                              int32_t answer);

// Passes a line of chat that starts with `-` to a custom game. It does not show it to the players.
TercioStatus tercio_rts_say(struct TercioRts *rts, TercioSeatId seat, const char *line);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* TERCIO_H */
