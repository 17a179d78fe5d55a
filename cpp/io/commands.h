// Reads commands from the tables that a run's log holds. `docs/files.md` lists them.
#pragma once

#include "io/reader.h"
#include "sim/arguments.h"
#include "sim/commands.h"

namespace thew::io {

Value ValueOf(const sim::Argument& argument);

/// Leaves `intent`, a table with a `kind`, in its standard form.
/// @param scene Has what it names. With null, all else is checked.
control::Intent ReadIntent(Value& intent, const world::Scene* scene);

/// @param present The gains that the table does not give.
sim::command::SetGains ReadGains(int id, const Value& gains, const Reader& reader,
                                 const control::GainSet& present = {});
/// @param armour Null for none.
sim::command::Wear ReadWear(int id, const Value& armour, const body::Body& body,
                            const Reader& reader);

/// Any but those that bring a definition with them: `Spawn` and `Wear`.
sim::command::Any ReadCommand(const Value& given, const world::World& world, const Reader& reader);

}  // namespace thew::io
