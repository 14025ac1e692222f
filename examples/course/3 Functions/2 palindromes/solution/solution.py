def letters(text):
    return "".join(character for character in text.lower() if character.isalpha())


def is_palindrome(text):
    return letters(text) == letters(text)[::-1]
