#include "sim/figures.h"

#include <algorithm>

namespace thew::sim {
namespace {

using EventKind = world::Event::Kind;

/// The names of an event's vector, of its numbers and of its parties.
struct Legend {
  EventKind kind;
  std::string_view vector;
  std::array<std::string_view, 4> numbers;
  std::array<std::string_view, 2> parties;
  std::array<std::string_view, 2> parts;
};

constexpr auto kLegends = std::to_array<Legend>({
    {EventKind::kStep, "position", {"length"}},
    {EventKind::kFall, "position", {"speed"}},
    {EventKind::kPush, "force", {"duration"}},
    {EventKind::kStagger, "position", {"speed"}},
    {EventKind::kKnockback, "velocity", {"speed"}},
    {EventKind::kSlip, "position", {"needed", "friction", "surface"}},
    {EventKind::kJump, "velocity", {"height"}},
    {EventKind::kLanding, "position", {"speed", "flight"}},
    {EventKind::kInjury, "position", {"severity"}},
    {EventKind::kSwing, "position", {"speed"}, {"body"}},
    {EventKind::kThrust, "position", {"speed"}, {"body"}},
    {EventKind::kThrow, "velocity", {"speed"}, {"body"}},
    {EventKind::kGrab, "position", {}, {"body"}},
    {EventKind::kDrop, "position", {}, {"body"}},
    {EventKind::kDisarm, "position", {"load"}, {"body"}},
    {EventKind::kParry, "position", {"yielded"}, {"body", "other"}},
    {EventKind::kGuardCollapse, "position", {"yielded"}, {"body", "other"}},
    {EventKind::kBind, "position", {"force"}, {"body", "other"}},
    {EventKind::kNearMiss, "position", {"gap"}, {"body", "other"}},
    {EventKind::kHit,
     "position",
     {"impulse", "closing_speed", "sliding_speed", "energy"},
     {"body", "other"},
     {"part", "other_part"}},
    {EventKind::kLapse, "position", {"reason"}},
    {EventKind::kKnockout, "position"},
    {EventKind::kBreak, "position", {"force"}},
    {EventKind::kEnter, "position", {}, {"trigger"}},
    {EventKind::kLeave, "position", {}, {"trigger"}},
    {EventKind::kEvade, "travel", {"movement"}},
    {EventKind::kDamage, "position", {"damage", "plate", "size"}},
    {EventKind::kStall, "position", {"airspeed"}},
    {EventKind::kBurnout, "position"},
    {EventKind::kGiveWay, "position", {"force", "bearing", "surface"}},
    {EventKind::kPerformed, "position", {"succeeded", "duration", "reason"}},
});
static_assert(kLegends.size() == world::Event::kKindCount);

const Legend& LegendOf(EventKind kind) { return *std::ranges::find(kLegends, kind, &Legend::kind); }

/// The word that a number stands for, if its figure is one of those that do.
std::optional<std::string_view> WordFor(std::string_view figure, int number,
                                        const world::Event& event, const world::Scene& scene,
                                        std::span<const std::string> surfaces) {
  using Words = std::array<std::string_view, 6>;
  if (figure == "movement")
    return Words{"flinch", "slip", "weave", "duck", "sidestep", "retreat"}.at(number);
  if (figure == "damage")
    return Words{"dent", "crack", "puncture", "buckle", "strap", "shed"}.at(number);
  if (figure == "reason" && event.kind == EventKind::kPerformed)
    return Words{"it was done", "it failed", "its time ran out"}.at(number);
  if (figure == "reason")
    return number == 0 ? "its hands held nothing for it" : "its target had gone";
  if (figure == "plate") return PartName(scene, event.character, number);
  if (figure == "surface")
    return number < std::ssize(surfaces) ? std::string_view(surfaces[number]) : "an attached model";
  return std::nullopt;
}

}  // namespace

EventFigures::EventFigures(const world::Event& event, const world::Scene& scene,
                           std::span<const std::string> surfaces) {
  const Legend& legend = LegendOf(event.kind);
  figures_[count_++] = {legend.vector, event.vector};
  for (std::size_t i = 0; i < legend.numbers.size() && !legend.numbers[i].empty(); ++i) {
    Figure& figure = figures_[count_++] = {legend.numbers[i], event.figures[i]};
    const auto whole = static_cast<int>(std::clamp(event.figures[i], 0.0, 1e6));
    if (const auto word = WordFor(figure.name, whole, event, scene, surfaces))
      figure.value = BodyName{*word};
  }
  for (int i = 0; i < 2 && !legend.parties[i].empty(); ++i)
    figures_[count_++] = {legend.parties[i],
                          NameOf(scene, event.parties[i].id, event.parties[i].link)};
  for (int i = 0; i < 2 && !legend.parts[i].empty(); ++i)
    figures_[count_++] = {legend.parts[i],
                          BodyName{PartName(scene, event.parties[i].id, event.parties[i].part)}};
}

Names FigureNames(world::Event::Kind kind) {
  const Legend& legend = LegendOf(kind);
  Names names = Names{legend.vector} + NamesOf(legend.numbers) + NamesOf(legend.parties) +
                NamesOf(legend.parts);
  std::erase(names, "");
  return names;
}

}  // namespace thew::sim
