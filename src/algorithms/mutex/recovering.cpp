#include "recovering.hpp"

namespace dmebench {
namespace {

/// Carries Membership's messages, whose types follow the base algorithm's.
class MembershipLink final : public Link {
 public:
  MembershipLink(MutexLink& outer, std::size_t first_type)
      : Link(outer.self(), outer.count()), outer_(&outer), first_type_(first_type) {}

 private:
  void transmit(SiteId to, MessageType type, Writer& draft) override {
    outer_->new_draft().append(draft.data(), draft.bytes().size());
    outer_->post(to, static_cast<MessageType>(first_type_ + type));
  }

  MutexLink* outer_;
  std::size_t first_type_;
};

/// One generation's instance of the base algorithm. To it, the members are sites 0, 1, 2 and so on.
class Generation {
 public:
  Generation(MutexLink& outer, const MutexInfo& base, Membership::Propose view, Setup setup)
      : view_(std::move(view)), setup_(std::move(setup)), link_(outer, *this), algorithm_(base.make(link_)) {}

  [[nodiscard]] std::uint32_t number() const { return view_.generation; }
  [[nodiscard]] MutexAlgorithm& algorithm() const { return *algorithm_; }
  [[nodiscard]] bool take_grant() { return link_.take_grant(); }
  [[nodiscard]] SiteId site_at(SiteId place) const { return view_.members[place]; }
  [[nodiscard]] SiteId place_of(SiteId site) const {
    return static_cast<SiteId>(std::ranges::lower_bound(view_.members, site) - view_.members.begin());
  }

 private:
  class InnerLink final : public MutexLink {
   public:
    InnerLink(MutexLink& outer, const Generation& owner)
        : MutexLink(owner.place_of(outer.self()), owner.setup_), outer_(&outer), owner_(&owner) {}

   private:
    void transmit(SiteId to, MessageType type, Writer& draft) override {
      Writer& wrapped = outer_->new_draft();
      encode(wrapped, owner_->number());
      wrapped.append(draft.data(), draft.bytes().size());
      outer_->post(owner_->site_at(to), type);
    }

    MutexLink* outer_;
    const Generation* owner_;
  };

  Membership::Propose view_;
  Setup setup_;
  InnerLink link_;
  std::unique_ptr<MutexAlgorithm> algorithm_;
};

class Recovering final : public MutexAlgorithm {
 public:
  Recovering(MutexLink& link, const MutexInfo& base, Arrange arrange)
      : link_(&link), base_(&base), arrange_(arrange), membership_link_(link, base.message_names.size()) {
    membership_.init(link.count());
    build_generation();
  }

  void start() override {
    if (generation_ && generation_->number() == 0) generation_->algorithm().start();
    settle();
  }
  void request() override {
    activity_ = Activity::waiting;
    if (generation_) generation_->algorithm().request();
    settle();
  }
  void release() override {
    activity_ = Activity::idle;
    if (generation_) generation_->algorithm().release();
    settle();
  }

  void receive(SiteId from, MessageType type, Bytes payload) override {
    if (type >= base_->message_names.size()) {
      inbox_.open(static_cast<MessageType>(type - base_->message_names.size()), payload,
                  [&](const auto& message) { membership_.on(membership_site_, from, message); });
    } else if (Reader reader(payload); decode<std::uint32_t>(reader) == membership_.latest.generation) {
      membership_.installed = true;  // its sender had the Install sooner
      follow_membership();
      generation_->algorithm().receive(generation_->place_of(from), type, reader.rest());
    }
    settle();
  }

  void suspect(SiteId peer) override {
    membership_.suspected.insert(peer);
    settle();
  }
  void trust(SiteId peer) override {
    membership_.suspected.erase(peer);
    settle();
  }
  void notice_lost_message() override {
    membership_.broken = true;
    settle();
  }

  [[nodiscard]] std::optional<Stamp> stamp() const override {
    std::optional<Stamp> stamp = generation_ ? generation_->algorithm().stamp() : std::nullopt;
    if (stamp) stamp->site = generation_->site_at(stamp->site);
    return stamp;
  }
  [[nodiscard]] std::optional<Awaited> awaited() const override {
    if (!generation_) return Awaited{"Install", {static_cast<SiteId>(membership_.latest.generation % link_->count())}};
    std::optional<Awaited> awaited = generation_->algorithm().awaited();
    if (!awaited) return awaited;
    for (SiteId& site : awaited->from) site = generation_->site_at(site);
    return awaited;
  }

  void save(Writer& writer) const override {
    encode(writer, activity_);
    encode(writer, membership_);
    if (generation_) generation_->algorithm().save(writer);
  }
  void load(Reader& reader) override {
    decode(reader, activity_);
    decode(reader, membership_);
    generation_.reset();
    if (!membership_.installed) return;
    build_generation();
    generation_->algorithm().load(reader);
  }
  [[nodiscard]] std::vector<Field> state() const override {
    std::vector<Field> fields = generation_ ? generation_->algorithm().state() : std::vector<Field>{};
    fields.insert(fields.end(), {{"generation", describe(membership_.latest.generation)},
                                 {"members", describe(membership_.latest.members)},
                                 {"suspected", describe(membership_.suspected)}});
    return fields;
  }

 private:
  enum class Activity : std::uint8_t { idle, waiting, executing };

  void build_generation() {
    const Membership::Propose& view = membership_.latest;
    generation_.emplace(*link_, *base_, view,
                        view.generation == 0 ? link_->setup() : arrange_(link_->count(), view.members).value());
  }

  void follow_membership() {
    if (!membership_.installed) generation_.reset();
    if (!membership_.installed || generation_) return;
    build_generation();
    link_->begin_generation(generation_->number());
    if (activity_ == Activity::waiting) generation_->algorithm().request();
    generation_->algorithm().start();
  }

  void settle() {
    follow_membership();
    if (generation_ && generation_->take_grant()) {
      activity_ = Activity::executing;
      link_->enter();
    }
    membership_.review(membership_site_, activity_ == Activity::executing, arrange_);
  }

  MutexLink* link_;
  const MutexInfo* base_;
  Arrange arrange_;
  MembershipLink membership_link_;
  Membership::Site membership_site_{membership_link_};
  Membership::Site::Receiver inbox_;

  Activity activity_ = Activity::idle;
  Membership membership_{};
  /// Nothing between heeding a proposal and its installation.
  std::optional<Generation> generation_;
};

}  // namespace

std::unique_ptr<MutexAlgorithm> make_recovering(MutexLink& link, const MutexInfo& base, Arrange arrange) {
  return std::make_unique<Recovering>(link, base, arrange);
}

std::vector<Field> recovering_message_fields(const MutexInfo& base, MessageType type, Bytes payload) {
  if (type >= base.message_names.size()) {
    return Membership::Site::Receiver::fields(static_cast<MessageType>(type - base.message_names.size()), payload);
  }
  Reader reader(payload);
  const auto generation = decode<std::uint32_t>(reader);
  std::vector<Field> fields = base.message_fields(type, reader.rest());
  fields.push_back({"generation", describe(generation)});
  return fields;
}

}  // namespace dmebench
