#pragma once

#include <deque>

#include <pixreco/framework/Source.h>

namespace pixreco::detail {

/// A source of products that a program has at hand.
class GivenSource : public Source {
 public:
  void beginEvent(EventId id) { events_.push_back({id}); }
  std::size_t events() const { return events_.size(); }

  /// Has fill(Event&, const Output<T>&) make a product of the latest event.
  template <class T, class Fill>
  void add(const std::string& name, Fill fill) {
    auto known = std::ranges::find_if(
        outputs_, [&](const Declared& output) { return output.name == name && *output.type == typeid(T); });
    if (known == outputs_.end()) {
      known = outputs_.insert(known, {name, &typeid(T)});
      known->output = std::make_shared<Output<T>>(this, known->name.c_str(), "");
    }
    events_.back().fillers.emplace_back([fill = std::move(fill), output = static_cast<Output<T>*>(known->output.get())](
                                            Event& event) { fill(event, *output); });
  }

  void beginJob(const JobInfo& /*job*/) override { given_ = 0; }

  std::optional<SourceEvent> next() override {
    if (given_ == events_.size()) return std::nullopt;
    return SourceEvent{events_[given_++].id};
  }

  void produce(Event& event) const {
    for (const auto& fill : events_[event.position()].fillers) fill(event);
  }

 private:
  struct Declared {
    std::string name;
    const std::type_info* type;
    std::shared_ptr<void> output = {};
  };
  struct Given {
    EventId id;
    std::vector<std::function<void(Event&)>> fillers = {};
  };

  std::deque<Declared> outputs_;
  std::vector<Given> events_;
  std::size_t given_ = 0;
};

}  // namespace pixreco::detail
