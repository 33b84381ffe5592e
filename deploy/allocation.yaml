# Takes one room on the fullest relay of the fleet `tercio` that has one free.
apiVersion: allocation.agones.dev/v1
kind: GameServerAllocation
spec:
  priorities:
    - {type: Counter, key: rooms, order: Ascending}
  selectors:
    - gameServerState: Allocated
      matchLabels: {agones.dev/fleet: tercio}
      counters:
        rooms: {minAvailable: 1}
    - gameServerState: Ready
      matchLabels: {agones.dev/fleet: tercio}
      counters:
        rooms: {minAvailable: 1}
  counters:
    rooms: {action: Increment, amount: 1}
