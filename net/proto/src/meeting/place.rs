//! A relay's side of its meetings: who is in each, who may learn of whom, and what is forwarded.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::net::{IpAddr, SocketAddr};

use tercio_core::encode;

use super::packet::{Packet, Probe, ProbeKind};
use super::token_bucket::TokenBucket;
use super::{
    Contact, Introduction, MAX_LOCAL_ADDRESSES, MeetRequest, MeetingId, MemberId, Notice,
    Permissions, prefix,
};
use crate::identity::PeerId;
use crate::time::{Micros, SECOND, Time};

/// Nothing is forwarded to or from an address that its member has not bound for this long.
const BINDING_LIFE: Micros = 10 * SECOND;
/// The longest payload. QUIC's packets have up to 1,200 bytes.
const MAX_PAYLOAD: usize = 1_400;
/// A member may use this much of its rate at once, as for a map or a snapshot.
const MEMBER_BURST: Micros = 4 * SECOND;
/// Between a caller and its callee, there is room for a few handshakes and a refusal.
const CALL_BYTES_PER_SECOND: u64 = 4_000;
const CALL_BURST: Micros = 16 * SECOND;

/// What a relay's operator allows its meetings.
#[derive(Clone, Copy, Debug)]
pub struct MeetingLimits {
    /// Meetings of matches that players host.
    pub meetings: usize,
    /// The members of one meeting. A crowd of callers keeps nobody out whom its oldest member names:
    /// those get in until there are twice as many.
    pub members: usize,
    /// What is forwarded from one member.
    pub member_bytes_per_second: u64,
    /// What is forwarded from all members together.
    pub total_bytes_per_second: u64,
}

/// Why a caller may not enter a meeting.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Refusal {
    /// The member whom it needs is not there.
    NoHost,
    /// There is no room for another meeting.
    Meetings,
    /// The meeting is full.
    Members,
}

/// Where a member's packets come from, and which of the relay's addresses they go to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Binding {
    /// The member's public address.
    pub remote: SocketAddr,
    /// The relay's own, which a router expects answers to come from.
    pub local: Option<IpAddr>,
}

/// What to do about a packet.
#[derive(Debug, PartialEq, Eq)]
pub enum Relayed {
    /// Send it on, as it is.
    Forward(Binding),
    /// Send this back.
    Answer(Vec<u8>),
}

/// Why nothing is done about a packet.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dropped {
    /// It is not from a member's proved address, or not for one of that member's contacts.
    Stray,
    /// It is beyond a limit.
    OverRate,
}

/// All meetings of one relay.
pub struct MeetingPlace {
    limits: MeetingLimits,
    /// Makes members' numbers and cookies unguessable.
    key: [u8; 32],
    entries: u64,
    meetings: BTreeMap<MeetingId, Meeting>,
    members: HashMap<MemberId, Member>,
    /// The members who have got notices, or have been replaced, since that was last asked.
    woken: BTreeSet<MemberId>,
    total_rate: TokenBucket,
}

struct Meeting {
    /// The oldest first.
    members: Vec<MemberId>,
    is_limited: bool,
}

struct Member {
    identity: PeerId,
    meeting: MeetingId,
    secret: [u8; 32],
    permissions: Permissions,
    /// Its proved address, and when it last bound it.
    binding: Option<(Binding, Time)>,
    /// How often that has changed. A cookie is good for one change.
    moves: u64,
    newest_serial: u64,
    rate: TokenBucket,
    /// Limits both ways between it and a member whom it calls, until it is admitted.
    call_rate: TokenBucket,
    contacts: BTreeMap<MemberId, View>,
    /// What it has yet to be told. Only the latest word on each identity is kept.
    untold: BTreeMap<PeerId, Option<Contact>>,
    is_replaced: bool,
}

impl MeetingPlace {
    /// A place with no meetings. Draw `key` at random.
    pub fn new(limits: MeetingLimits, key: [u8; 32]) -> Self {
        let (meetings, members, woken) = Default::default();
        let total_rate = TokenBucket::new(limits.total_bytes_per_second, SECOND);
        Self { limits, key, entries: 0, meetings, members, woken, total_rate }
    }

    /// How many meetings it holds.
    pub fn meetings(&self) -> usize {
        self.meetings.len()
    }

    /// Whether it holds this meeting.
    pub fn holds(&self, meeting: MeetingId) -> bool {
        self.meetings.contains_key(&meeting)
    }

    /// Lets in a caller that has proved `identity`, in place of any earlier member with that
    /// identity. A meeting that it opens counts against the limit only if it `is_limited`.
    ///
    /// # Errors
    /// When there is no room, or the caller's host is not there.
    pub fn enter(
        &mut self,
        identity: PeerId,
        request: &MeetRequest,
        is_limited: bool,
    ) -> Result<MemberId, Refusal> {
        let present: Vec<_> = self.members_of(request.meeting).collect();
        let earlier = present.iter().find(|(_, it)| it.identity == identity).map(|(id, _)| *id);
        let is_named = |(_, it): &(_, &Member)| it.permissions.participants.contains(&identity);
        let room = self.limits.members * if present.first().is_some_and(is_named) { 2 } else { 1 };
        let limited = || self.meetings.values().filter(|it| it.is_limited).count();
        if request.needs.is_some_and(|pin| !present.iter().any(|(_, it)| pin.fits(it.identity))) {
            return Err(Refusal::NoHost);
        } else if present.is_empty() && is_limited && limited() >= self.limits.meetings {
            return Err(Refusal::Meetings);
        } else if earlier.is_none() && present.len() >= room {
            return Err(Refusal::Members);
        }
        let is_limited = self.meetings.get(&request.meeting).map_or(is_limited, |it| it.is_limited);
        if let Some(earlier) = earlier {
            self.replace(earlier, &request.secret);
        }
        let id = self.unused_id();
        let meeting = Meeting { members: Vec::new(), is_limited };
        self.meetings.entry(request.meeting).or_insert(meeting).members.push(id);
        let rate = TokenBucket::new(self.limits.member_bytes_per_second, MEMBER_BURST);
        self.members.insert(id, Member::new(identity, request, rate));
        self.review(id);
        Ok(id)
    }

    /// Forgets a member whose connection has closed.
    pub fn leave(&mut self, id: MemberId) {
        self.withdraw(id);
        self.members.remove(&id);
        self.woken.remove(&id);
    }

    /// Takes a member's latest permissions.
    pub fn permit(&mut self, id: MemberId, mut permissions: Permissions) {
        permissions.addresses.iter_mut().for_each(|it| it.truncate(MAX_LOCAL_ADDRESSES));
        let member = self.members.get_mut(&id);
        if let Some(member) = member.filter(|it| !it.is_replaced && it.permissions != permissions) {
            member.permissions = permissions;
            self.review(id);
        }
    }

    /// A member for whom [`poll_notice`](Self::poll_notice) may have something new.
    pub fn poll_woken(&mut self) -> Option<MemberId> {
        self.woken.pop_first()
    }

    /// The next thing to tell a member. After [`Notice::Replaced`], have it [leave](Self::leave).
    pub fn poll_notice(&mut self, id: MemberId) -> Option<Notice> {
        let member = self.members.get_mut(&id)?;
        if member.is_replaced {
            return Some(Notice::Replaced);
        }
        member.untold.pop_first().map(|(identity, contact)| Notice::Contact(identity, contact))
    }

    /// Decides what becomes of a packet.
    ///
    /// # Errors
    /// When it is to be dropped.
    pub fn handle_packet(
        &mut self,
        now: Time,
        source: Binding,
        bytes: &[u8],
    ) -> Result<Relayed, Dropped> {
        match Packet::decode(bytes) {
            Some(Packet::Forwarded { from, to, payload }) if payload.len() <= MAX_PAYLOAD => {
                self.forward(now, (from, source.remote), to, bytes.len()).map(Relayed::Forward)
            }
            Some(Packet::Probe(probe)) if probe.kind == ProbeKind::Bind => {
                self.bind(now, source, probe, bytes).map(Relayed::Answer)
            }
            _ => Err(Dropped::Stray),
        }
    }

    fn forward(
        &mut self,
        now: Time,
        (from, source): (MemberId, SocketAddr),
        to: MemberId,
        bytes: usize,
    ) -> Result<Binding, Dropped> {
        let destination = self.members.get(&to).and_then(|it| it.fresh_binding(now));
        let is_source = |it: &&Member| it.fresh_binding(now).is_some_and(|it| it.remote == source);
        let view = self.members.get(&from).filter(is_source).and_then(|it| it.contacts.get(&to));
        let (caller, destination) =
            view.map(|it| it.caller).zip(destination).ok_or(Dropped::Stray)?;
        let mut pays = |id, rate: fn(&mut Member) -> &mut TokenBucket| {
            self.members.get_mut(&id).is_some_and(|it| rate(it).take(now, bytes))
        };
        let is_paid = caller.is_none_or(|caller| pays(caller, |it| &mut it.call_rate))
            && pays(from, |it| &mut it.rate)
            && self.total_rate.take(now, bytes);
        is_paid.then_some(destination).ok_or(Dropped::OverRate)
    }

    /// An address counts only once its member has repeated a cookie that was sent there. So no
    /// forged source can turn a member's traffic on somebody else.
    fn bind(
        &mut self,
        now: Time,
        source: Binding,
        probe: Probe,
        bytes: &[u8],
    ) -> Result<Vec<u8>, Dropped> {
        let id = MemberId(probe.sender);
        let is_new = |it: &&mut Member| {
            !it.is_replaced
                && probe.serial > it.newest_serial
                && probe.is_authentic(bytes, &it.secret)
        };
        let member = self.members.get_mut(&id).filter(is_new).ok_or(Dropped::Stray)?;
        member.newest_serial = probe.serial;
        let cookie = blake3::keyed_hash(&self.key, &encode(&(id, member.moves, source.remote)));
        let cookie = u64::from_le_bytes(prefix(cookie)).max(1);
        let has_moved = member.binding.is_none_or(|(known, _)| known.remote != source.remote);
        let is_proved = !has_moved || probe.cookie == cookie;
        let answer =
            Probe { kind: ProbeKind::Bound, cookie: if is_proved { 0 } else { cookie }, ..probe };
        let answer = answer.encode(&member.secret);
        if is_proved {
            member.binding = Some((source, now));
        }
        if is_proved && has_moved {
            member.moves += 1;
            self.review(id);
        }
        Ok(answer)
    }

    fn members_of(&self, meeting: MeetingId) -> impl Iterator<Item = (MemberId, &Member)> {
        let ids = self.meetings.get(&meeting).into_iter().flat_map(|it| &it.members);
        ids.map(|id| (*id, &self.members[id]))
    }

    fn unused_id(&mut self) -> MemberId {
        loop {
            self.entries += 1;
            let hash = blake3::keyed_hash(&self.key, &self.entries.to_le_bytes());
            let id = MemberId(u32::from_le_bytes(prefix(hash)));
            if !self.members.contains_key(&id) {
                return id;
            }
        }
    }

    /// The same process may simply have dialled again, and then needs no notice.
    fn replace(&mut self, id: MemberId, secret: &[u8; 32]) {
        self.withdraw(id);
        match self.members.get_mut(&id).filter(|it| it.secret != *secret) {
            Some(member) => {
                member.is_replaced = true;
                self.woken.insert(id);
            }
            None => drop(self.members.remove(&id)),
        }
    }

    /// Takes a member out of its meeting, and closes a meeting that is left empty.
    fn withdraw(&mut self, id: MemberId) {
        let Some(member) = self.members.get_mut(&id) else { return };
        let (identity, meeting) = (member.identity, member.meeting);
        for other in std::mem::take(&mut member.contacts).into_keys() {
            self.tell(other, (id, identity), None);
        }
        if let Some(Meeting { members, .. }) = self.meetings.get_mut(&meeting) {
            members.retain(|it| *it != id);
            if members.is_empty() {
                self.meetings.remove(&meeting);
            }
        }
    }

    /// Works out anew what a member and each other one may know of each other.
    fn review(&mut self, id: MemberId) {
        let (own, mut news) = (&self.members[&id], Vec::new());
        for (other_id, other) in self.members_of(own.meeting).filter(|(it, _)| *it != id) {
            news.push((id, (other_id, other.identity), own.view_of(id, (other_id, other))));
            news.push((other_id, (id, own.identity), other.view_of(other_id, (id, own))));
        }
        news.into_iter().for_each(|(to, about, view)| self.tell(to, about, view));
    }

    fn tell(&mut self, to: MemberId, (about, identity): (MemberId, PeerId), view: Option<View>) {
        let Some(member) = self.members.get_mut(&to) else { return };
        let contact = view.as_ref().map(|it| it.contact.clone());
        if member.contacts.remove(&about).map(|it| it.contact) != contact {
            member.untold.insert(identity, contact);
            self.woken.insert(to);
        }
        member.contacts.extend(view.map(|view| (about, view)));
    }
}

/// What one member may know of another.
struct View {
    contact: Contact,
    /// The one of the two who only calls the other, and has not been admitted.
    caller: Option<MemberId>,
}

impl Member {
    fn new(identity: PeerId, request: &MeetRequest, rate: TokenBucket) -> Self {
        Self {
            identity,
            meeting: request.meeting,
            secret: request.secret,
            permissions: Permissions { callee: request.needs, ..Permissions::default() },
            binding: None,
            moves: 0,
            newest_serial: 0,
            rate,
            call_rate: TokenBucket::new(CALL_BYTES_PER_SECOND, CALL_BURST),
            contacts: BTreeMap::new(),
            untold: BTreeMap::new(),
            is_replaced: false,
        }
    }

    fn fresh_binding(&self, now: Time) -> Option<Binding> {
        self.binding.filter(|(_, bound)| now - *bound < BINDING_LIFE).map(|(binding, _)| binding)
    }

    /// A guest names nobody until it has the setup, which may be large, so its call counts instead.
    fn view_of(&self, own_id: MemberId, (id, other): (MemberId, &Self)) -> Option<View> {
        let names = |a: &Self, b: &Self| a.permissions.participants.contains(&b.identity);
        let calls = |a: &Self, b: &Self| a.permissions.callee.is_some_and(|it| it.fits(b.identity));
        let admits = |a, b| names(a, b) && (names(b, a) || calls(b, a));
        let caller = if admits(self, other) || admits(other, self) {
            None
        } else {
            Some(calls(self, other).then_some(own_id).or(calls(other, self).then_some(id))?)
        };
        let contact = Contact { member: id, introduction: self.introduction_to(other) };
        Some(View { contact, caller })
    }

    fn introduction_to(&self, other: &Self) -> Option<Introduction> {
        other.addresses_for(self).zip(self.addresses_for(other)).map(|(addresses, _)| {
            let key = |from: &Self, to: &Self| blake3::keyed_hash(&from.secret, &to.secret).into();
            Introduction { addresses, send_key: key(self, other), receive_key: key(other, self) }
        })
    }

    /// Its public address and its own ones, if it shows them to the other.
    fn addresses_for(&self, other: &Self) -> Option<Vec<SocketAddr>> {
        let Permissions { participants, addresses, .. } = &self.permissions;
        let own = addresses.as_ref().filter(|_| participants.players.contains(&other.identity))?;
        let public = self.binding?.0.remote;
        Some([public].into_iter().chain(own.iter().copied().filter(|it| *it != public)).collect())
    }
}
