// Mail, as a layer on a link: its mass, its bulk, and how far it lets a joint go.
#pragma once

#include <map>

#include "body/body.h"

namespace thew::equipment {

/// @param areas See `Suit::mail`. @throws std::invalid_argument if it is too tight to go on.
void PutOnMail(const std::map<int, double>& areas, body::Body& body, body::FittedArmour& armour);

}  // namespace thew::equipment
