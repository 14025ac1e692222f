import java.util.ArrayList;
import java.util.List;

/** What a teacher's oracle returns. Its names are those that oracles written for TESTed use. */
public final class EvaluationResult {
    public final boolean result;
    public final String readableExpected;
    public final String readableActual;
    public final String dslExpected;
    public final String dslActual;
    public final List<Message> messages;

    private EvaluationResult(Builder parts) {
        result = parts.accepted;
        readableExpected = parts.readableExpected;
        readableActual = parts.readableActual;
        dslExpected = parts.dslExpected;
        dslActual = parts.dslActual;
        messages = new ArrayList<>(parts.messages);
    }

    public static Builder builder(boolean accepted) {
        return new Builder(accepted);
    }

    /** A note below the test. Without a permission, everyone sees it. */
    public static class Message {
        public final String description;
        public final String format;
        public final String permission;

        public Message(String text) {
            this(text, "text", null);
        }

        public Message(String text, String format) {
            this(text, format, null);
        }

        public Message(String text, String format, String permission) {
            this.description = text;
            this.format = format;
            this.permission = permission;
        }
    }

    /** Collects the optional parts. */
    public static final class Builder {
        private final boolean accepted;
        private final List<Message> messages = new ArrayList<>();
        private String readableExpected;
        private String readableActual;
        private String dslExpected;
        private String dslActual;

        private Builder(boolean accepted) {
            this.accepted = accepted;
        }

        public Builder withReadableExpected(String text) {
            readableExpected = text;
            return this;
        }

        public Builder withReadableActual(String text) {
            readableActual = text;
            return this;
        }

        public Builder withDslExpected(String value) {
            dslExpected = value;
            return this;
        }

        public Builder withDslActual(String value) {
            dslActual = value;
            return this;
        }

        public Builder withMessage(Message message) {
            return withMessages(List.of(message));
        }

        public Builder withMessages(List<Message> more) {
            messages.addAll(more);
            return this;
        }

        public EvaluationResult build() {
            return new EvaluationResult(this);
        }
    }
}
