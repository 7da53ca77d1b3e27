"""Our labels in other languages. A model that is asked in one often translates them."""

ANSWER_ABROAD = (
    "antwort|réponse|respuesta|resposta|risposta|antwoord|odpowiedź|odpověď|svar|cevap|jawaban|"
    "đáp án|ответ|відповідь|απάντηση|(?:最终)?答案|回答|答え|정답|답변|답|उत्तर|الإجابة|الجواب"
)
CONFIDENCE_ABROAD = (
    "konfidenz|sicherheit|confiance|confianza|confiança|confidenza|fiducia|zekerheid|pewność|"
    "güven|keyakinan|độ tin cậy|уверенность|впевненість|置信度|信心|信頼度|確信度|自信度|신뢰도|"
    "확신도|आत्मविश्वास|الثقة"
)
ANNOUNCED_ABROAD = (
    r"\b(?:antwort (?:ist|lautet)|réponse est|respuesta es|resposta é|risposta è):? "
    r"|(?:答案[是为為]|答えは|답은):? ?"
)
