#pragma once

namespace lumen {

// From now on the first interrupt or request to terminate does not end the process, but makes the wait below return.
// A second one ends it.
void catch_stop_requests();

void wait_for_stop_request();

// Has the effect of a caught request.
void request_stop();

} // namespace lumen
