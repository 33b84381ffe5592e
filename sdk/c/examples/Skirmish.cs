// The library from C#: a player's units march for ten seconds, and are read back as structs.
using System;
using System.Linq;
using System.Runtime.InteropServices;

[StructLayout(LayoutKind.Sequential)]
struct Vec { public int X, Y; }

[StructLayout(LayoutKind.Sequential)]
struct RtsSetup {
    public uint Size, Seats;
    public ulong Seed, TickLimit;
    public IntPtr Map, Rules;
    public uint TicksPerTurn, Army;
    public byte Sandbox;
}

[StructLayout(LayoutKind.Sequential)]
struct Unit {
    public uint Size, Id, Slot, Type;
    public int Owner;
    public uint Flags;
    public Vec Position, PreviousPosition;
    public int Radius, Health, MaxHealth, Mana, MaxMana, Built;
    public uint Gold, Lumber;
    public ushort Facing;
}

[StructLayout(LayoutKind.Sequential)]
struct Order {
    public uint Size, Kind;
    public Vec Point;
    public uint Unit, Which, Target;
}

static class Skirmish {
    const string Library = "tercio_c";
    const int NoSeat = -1, One = 65536;
    const uint Move = 3;

    [DllImport(Library)] static extern IntPtr tercio_last_error();
    [DllImport(Library)] static extern int tercio_rts_match_new(ref RtsSetup setup, out IntPtr match);
    [DllImport(Library)] static extern void tercio_match_free(IntPtr match);
    [DllImport(Library)] static extern int tercio_rts_skirmish(IntPtr match, IntPtr replayFile, out IntPtr rts);
    [DllImport(Library)] static extern void tercio_rts_free(IntPtr rts);
    [DllImport(Library)] static extern int tercio_rts_update(IntPtr rts, out uint ticks);
    [DllImport(Library)] static extern int tercio_rts_units(IntPtr rts, [In, Out] Unit[] units, UIntPtr capacity, out UIntPtr count);
    [DllImport(Library)] static extern int tercio_rts_select(IntPtr rts, int seat, uint selection, uint[] units, UIntPtr count);
    [DllImport(Library)] static extern int tercio_rts_order(IntPtr rts, int seat, uint selection, ref Order order, byte queue);

    // Returns whether there was a result.
    static bool Must(int status) {
        if (status < 0) throw new InvalidOperationException(Marshal.PtrToStringUTF8(tercio_last_error()));
        return status == 0;
    }

    static Unit[] OwnUnits(IntPtr rts) {
        var units = new Unit[1000];
        units[0].Size = (uint)Marshal.SizeOf<Unit>();
        Must(tercio_rts_units(rts, units, (UIntPtr)units.Length, out var count));
        return units.Take((int)count).Where(unit => unit.Owner == 0).ToArray();
    }

    static void Main() {
        var setup = new RtsSetup { Size = (uint)Marshal.SizeOf<RtsSetup>(), Seats = 2, Seed = 7, TickLimit = 200 };
        Must(tercio_rts_match_new(ref setup, out var match));
        Must(tercio_rts_skirmish(match, IntPtr.Zero, out var rts));
        tercio_match_free(match);

        var before = OwnUnits(rts);
        var order = new Order { Size = (uint)Marshal.SizeOf<Order>(), Kind = Move, Point = new Vec { X = 92 * One, Y = 92 * One } };
        Must(tercio_rts_select(rts, NoSeat, 0, before.Select(unit => unit.Id).ToArray(), (UIntPtr)before.Length));
        Must(tercio_rts_order(rts, NoSeat, 0, ref order, 0));
        while (Must(tercio_rts_update(rts, out _))) { } // A game runs one turn each 100 ms, and draws between them.

        foreach (var line in before.Zip(OwnUnits(rts), (was, now) =>
                     $"unit {now.Id}: from {was.Position.X / One},{was.Position.Y / One} to {now.Position.X / One},{now.Position.Y / One}"))
            Console.WriteLine(line);
        tercio_rts_free(rts);
    }
}
