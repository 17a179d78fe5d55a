// Mail, as a layer on a link: its mass, its bulk, and how far it lets a joint go.
#pragma once

#include <map>

#include "body/body.h"

namespace thew {

/// @param areas See `Suit::mail`. @throws std::invalid_argument if it is too tight to go on.
void PutOnMail(const std::map<int, double>& areas, Body& body, FittedArmour& armour);

}  // namespace thew
