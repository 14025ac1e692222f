// Reports values and exceptions. Containers are known by their members, so no further header is needed.
#ifndef SELLOI_VALUES_H
#define SELLOI_VALUES_H

#include "selloi_program.h"

// Reports on the last step.
void selloi_end();

namespace selloi {

void step();
// These two are called in a `catch`.
void thrown();
void oracle_failed(const char *channel);

// An argument. Unlike a constructor, this needs no code to clean up an allocator.
std::string text(const char *bytes, std::size_t length);

void write_text(const char *kind, std::string_view text);
void write_length(const char *kind, std::size_t length);
void write_any(const std::any &value);

template <class T, template <class...> class Template> constexpr bool is_a = false;
template <template <class...> class Template, class... Parts> constexpr bool is_a<Template<Parts...>, Template> = true;

template <class T> constexpr const char *scalar_kind() {
    if (std::is_same_v<T, bool>) return "boolean";
    if (std::is_same_v<T, char>) return "char";
    if (std::is_floating_point_v<T>)
        return sizeof(T) == 4 ? "single_precision" : sizeof(T) == 8 ? "double_precision" : "double_extended";
    if (std::is_signed_v<T>) return sizeof(T) == 1 ? "int8" : sizeof(T) == 2 ? "int16" : sizeof(T) == 4 ? "int32" : "int64";
    return sizeof(T) == 1 ? "uint8" : sizeof(T) == 2 ? "uint16" : sizeof(T) == 4 ? "uint32" : "uint64";
}

template <class T> void write(const T &value) {
    if constexpr (std::is_arithmetic_v<T>) {
        constexpr const char *kind = scalar_kind<T>();
        selloi_scalar(kind, &value);
    } else if constexpr (std::is_null_pointer_v<T> || std::is_same_v<T, std::monostate>) {
        write_text("null", "");
    } else if constexpr (std::is_same_v<std::decay_t<const T>, const char *> || std::is_same_v<T, char *>) {
        const char *start = value;
        selloi_scalar("text", &start);
    } else if constexpr (std::is_same_v<T, std::string> || std::is_same_v<T, std::string_view>) {
        write_text("text", value);
    } else if constexpr (std::is_same_v<T, std::any>) {
        write_any(value);
    } else if constexpr (is_a<T, std::variant>) {
        std::visit([](const auto &held) { selloi::write(held); }, value);
    } else if constexpr (is_a<T, std::tuple> || is_a<T, std::pair>) {
        write_length("tuple", std::tuple_size_v<T>);
        std::apply([](const auto &...items) { (selloi::write(items), ...); }, value);
    } else if constexpr (requires { value.has_value(), *value; }) {
        value.has_value() ? selloi::write(*value) : write_text("null", "");
    } else if constexpr (requires { typename T::mapped_type; value.size(), value.begin(); }) {
        write_length("dictionary", value.size());
        for (const auto &pair : value) selloi::write(pair.first), selloi::write(pair.second);
    } else if constexpr (requires { typename T::value_type; value.size(), value.begin(); }) {
        constexpr bool is_set = requires { typename T::key_type; };
        write_length(is_set ? "set" : is_a<T, std::list> ? "list" : "array", value.size());
        for (const typename T::value_type &item : value) selloi::write(item);
    } else if constexpr (requires(std::ostream &out) { out << value; }) {
        std::ostringstream out;
        out << value;
        write_text("unknown", out.str());
    } else {
        write_text("unknown", "?");
    }
}

// `finish(((expression), Unreported{}))` reports any expression: one of type `void` takes the built-in comma.
struct Unreported {};
struct Reported {};
void finish(Unreported);
void finish(Reported);

template <class T> Reported operator,(const T &value, Unreported) {
    selloi_open("\"value\":[");
    selloi::write(value);
    selloi_close("]");
    return {};
}

// The usual results are compiled once, with the harness.
Reported operator,(const std::string &, Unreported);
Reported operator,(const int &, Unreported);
Reported operator,(const long &, Unreported);
Reported operator,(const double &, Unreported);
Reported operator,(const bool &, Unreported);

// An empty collection does not say what it would hold, so it fits a parameter with any items.
template <class Usual> struct Empty : Usual {
    template <class Other>
    requires requires(Other other) { typename Other::value_type; other.clear(); } && (!is_a<Other, std::basic_string>)
    operator Other() const { return {}; }
};

} // namespace selloi

#endif
