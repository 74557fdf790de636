# yaml-language-server: $schema=../looparch_diagram/read/schemas/architecture.schema.json
id: northwind-world
name: Northwind 世界 🌍
description: One help centre in five scripts.

systems:
  - id: wiki
    name: Help Centre
    description: The English original
    url: https://wiki.northwind.example
  - id: wiki-de
    name: Kundendienstwissensdatenbankverwaltung
    description: Häufige Fragen für Österreich, Deutschland und die Schweiz
  - id: wiki-ja
    name: 日本語ヘルプセンター
    description: お客様からよくいただくご質問と、その回答をまとめています。
  - id: wiki-ar
    name: مركز المساعدة
    description: إجابات عن الأسئلة الشائعة للعملاء
  - id: chat
    name: Чат переводчиков 💬
    description: Здесь проверяют каждый перевод
    url: https://chat.northwind.example

loops:
  - id: translate-de
    name: Übersetzungsqualitätssicherungsdurchlauf
    description: Überträgt geänderte Seiten ins Deutsche.
    owner: Lokalisierung
    trigger: "0 6 * * 1-5"
    observe: [wiki]
    act: [wiki-de]
    prompt: Übersetze jede geänderte Seite.
  - id: translate-ja
    name: 更新されたページを日本語に翻訳する
    description: 用語集に従い、丁寧語で統一します。
    owner: 翻訳チーム
    trigger: pull_request.merged
    observe: [wiki]
    act: [wiki-ja]
    prompt: 変更されたページを翻訳してください。
  - id: translate-ar
    name: ترجمة الصفحات المحدثة إلى اللغة العربية
    description: تُراجع الترجمة قبل النشر
    owner: فريق الترجمة
    trigger: "2027-03-01T09:00:00Z"
    observe: [wiki]
    act: [wiki-ar]
    prompt: ترجم كل صفحة تغيرت.
  - id: ask-for-review
    name: 👩‍💻 Ask for Review 🇩🇪 🇯🇵 ✅
    description: अनुवाद की समीक्षा के लिए कहें
    owner: 번역 품질 팀
    observe: [wiki-de, wiki-ja, wiki-ar]
    act: [chat]
    prompt: List the pages that no person has read yet.
