// From the actions that are held to what the player asks of a character.
#pragma once

#include "app/desk.h"

namespace thew::viewer {

/// Motion is in the character's own frame. The pointer, whose ray this is, only picks a point.
Drive ReadDrive(const Desk& desk, const Eye& eye, const Ray& ray);

}  // namespace thew::viewer
