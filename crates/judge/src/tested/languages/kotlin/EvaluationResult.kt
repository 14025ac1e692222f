/** What a teacher's oracle returns. Its names are those that oracles written for TESTed use. */
data class EvaluationResult(
    val result: Boolean,
    val readableExpected: String?,
    val readableActual: String?,
    val dslExpected: String?,
    val dslActual: String?,
    val messages: List<Message>,
) {
    /** A note below the test. Without a permission, everyone sees it. */
    class Message(
        val description: String,
        val format: String = "text",
        val permission: String? = null,
    )

    class Builder(
        result: Boolean,
        readableActual: String? = null,
        readableExpected: String? = null,
        dslActual: String? = null,
        dslExpected: String? = null,
    ) {
        private var draft = EvaluationResult(result, readableExpected, readableActual, dslExpected, dslActual, listOf())

        fun withReadableExpected(readableExpected: String?): Builder = with(draft.copy(readableExpected = readableExpected))

        fun withReadableActual(readableActual: String?): Builder = with(draft.copy(readableActual = readableActual))

        fun withDslExpected(dslExpected: String?): Builder = with(draft.copy(dslExpected = dslExpected))

        fun withDslActual(dslActual: String?): Builder = with(draft.copy(dslActual = dslActual))

        fun withMessage(message: Message): Builder = withMessages(listOf(message))

        fun withMessages(messages: List<Message>): Builder = with(draft.copy(messages = draft.messages + messages))

        fun build(): EvaluationResult = draft

        private fun with(changed: EvaluationResult): Builder = apply { draft = changed }
    }
}
