#include "selloi_prelude.h"

#include <cxxabi.h>

namespace selloi {
namespace {

void flush() {
    // Without `sync_with_stdio` these have buffers of their own.
    std::cout.rdbuf() && std::cout.rdbuf()->pubsync();
    std::clog.rdbuf() && std::clog.rdbuf()->pubsync();
}

// The type, named as under TESTed, and the message of the exception that is being handled.
std::pair<const char *, std::string> caught() {
    try {
        throw;
    } catch (const std::exception &error) {
        return {typeid(error).name(), error.what()};
    } catch (const std::string &text) {
        return {"std::string", text};
    } catch (const char *text) {
        return {"char*", text ? text : ""};
    } catch (...) {
        const std::type_info *type = abi::__cxa_current_exception_type();
        return {type ? type->name() : "", ""};
    }
}

template <class... Types> bool write_one_of(const std::any &value) {
    return ((value.type() == typeid(Types) && (write(std::any_cast<Types>(value)), true)) || ...);
}

} // namespace

void step() {
    flush();
    selloi_step();
    std::cin.clear();
}

void thrown() {
    auto [type, message] = caught();
    selloi_discard();
    selloi_open("\"exception\":{\"type\":");
    selloi_text(type);
    selloi_open("\"message\":");
    selloi_text(message.c_str());
    selloi_close("}");
    selloi_exit_code = 1;
}

void oracle_failed(const char *channel) {
    selloi_open(channel);
    selloi_open("{\"crash\":");
    selloi_text(("The oracle threw: " + caught().second).c_str());
    selloi_close("}");
}

std::string text(const char *bytes, std::size_t length) { return {bytes, length}; }

void write_text(const char *kind, std::string_view text) {
    selloi_text(kind);
    selloi_string(text.data(), text.size());
}

void write_length(const char *kind, std::size_t length) { write_text(kind, std::to_string(length)); }

void write_any(const std::any &value) {
    bool is_known = write_one_of<std::string, const char *, char, bool, std::nullptr_t, float, double, long double, int,
                                 long, long long, unsigned, unsigned long, unsigned long long>(value);
    if (!is_known) write_text(value.has_value() ? "unknown" : "null", "?");
}

void finish(Unreported) { operator,<std::nullptr_t>(nullptr, {}); }
void finish(Reported) {}

Reported operator,(const std::string &value, Unreported) { return operator,<std::string>(value, {}); }
Reported operator,(const int &value, Unreported) { return operator,<int>(value, {}); }
Reported operator,(const long &value, Unreported) { return operator,<long>(value, {}); }
Reported operator,(const double &value, Unreported) { return operator,<double>(value, {}); }
Reported operator,(const bool &value, Unreported) { return operator,<bool>(value, {}); }

} // namespace selloi

void selloi_end() {
    selloi::flush();
    selloi_next();
}

void selloi_guard(selloi_number index) {
    try {
        selloi_context(index);
    } catch (...) {
        selloi::thrown();
    }
    selloi_end();
}
