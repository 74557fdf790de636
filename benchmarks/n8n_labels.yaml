# Triggers and writes of 40 public n8n workflows, labelled by a model that had not seen looparch's reader.
# They are from enescingoz/awesome-n8n-templates at 077f185 and hudsonlorfing/chrt-n8n-workflows at 2616b99.
#
# - A chat trigger that is not public is `manual`.
# - Unconnected means that no path leads to the node from an enabled trigger; a trigger that leads nowhere is left out.
# - A message sent through Telegram, WhatsApp, Twilio, LINE or Slack is a write, even when it answers the sender.
# - Model-written queries, and POSTs to image, video or rendering services, are maybe_writes. A POST that plainly reads is in neither list.
# - Local files and commands count under their node's id; in-memory stores do not. Hosts are lower case, without a port.
"awesome-n8n-templates/AI_Research_RAG_and_Data_Analysis/Create a Google Analytics Data Report with AI and sent it to E-Mail and Telegram.json":
  triggers: [schedule]
  writes: [email-send, telegram]
  maybe_writes: []
"awesome-n8n-templates/AI_Research_RAG_and_Data_Analysis/Customer Insights with Qdrant, Python and Information Extractor.json":
  triggers: [manual, called]
  writes: [qdrant, google-sheets]
  maybe_writes: []
"awesome-n8n-templates/AI_Research_RAG_and_Data_Analysis/Hacker News to Video Content.json":   # the upload and posting chain has no path from a trigger
  triggers: [manual]
  writes: []
  maybe_writes: [cloud.leonardo.ai, api.dev.runwayml.com, api.creatomate.com]
"awesome-n8n-templates/AI_Research_RAG_and_Data_Analysis/Summarize SERPBear data with AI (via Openrouter) and save it to Baserow.json":
  triggers: [manual, schedule]
  writes: [baserow]
  maybe_writes: []
"awesome-n8n-templates/Airtable/AI Agent to chat with Airtable and analyze data.json":   # the POST to Airtable is listRecords, a read
  triggers: [manual, called]
  writes: [tmpfiles.org]
  maybe_writes: []
"awesome-n8n-templates/Database_and_Storage/Generate SQL queries from schema only - AI-powered.json":   # the model writes the SQL
  triggers: [manual]
  writes: [read-write-file]
  maybe_writes: [my-sql]
"awesome-n8n-templates/Database_and_Storage/MongoDB AI Agent - Intelligent Movie Recommendations.json":   # the model writes the pipeline; the called workflow is not in the file
  triggers: [chat]
  writes: []
  maybe_writes: [mongo-db]
"awesome-n8n-templates/Database_and_Storage/Talk to your SQLite database with a LangChain AI Agent.json":   # SQL agent on a local file
  triggers: [manual]
  writes: [read-write-file]
  maybe_writes: [sqlite]
"awesome-n8n-templates/Forms_and_Surveys/Qualifying Appointment Requests with AI & n8n Forms.json":
  triggers: [form, called]
  writes: [gmail, google-calendar]
  maybe_writes: []
"awesome-n8n-templates/Gmail_and_Email_Automation/Analyze & Sort Suspicious Email Contents with ChatGPT.json":
  triggers: [gmail]
  writes: [jira]
  maybe_writes: [hcti.io]
"awesome-n8n-templates/Gmail_and_Email_Automation/Classify lemlist replies using OpenAI and automate reply handling.json":
  triggers: [lemlist]
  writes: [slack, lemlist, api.lemlist.com]
  maybe_writes: []
"awesome-n8n-templates/Gmail_and_Email_Automation/Microsoft Outlook AI Email Assistant with contact support from Monday and Airtable.json":
  triggers: [manual, schedule]
  writes: [microsoft-outlook, airtable]
  maybe_writes: []
"awesome-n8n-templates/Google_Drive_and_Google_Sheets/Extract Information from a Logo Sheet using forms, AI, Google Sheet and Airtable.json":
  triggers: [form]
  writes: [airtable]
  maybe_writes: []
"awesome-n8n-templates/HR_and_Recruitment/HR & IT Helpdesk Chatbot with Audio Transcription.json":
  triggers: [manual, telegram]
  writes: [postgres, telegram]
  maybe_writes: []
"awesome-n8n-templates/Instagram_Twitter_Social_Media/Generate Instagram Content from Top Trends with AI Image Generation.json":
  triggers: [schedule]
  writes: [postgres, telegram, facebook-graph-api]
  maybe_writes: [api.replicate.com]
"awesome-n8n-templates/Instagram_Twitter_Social_Media/Reddit AI digest.json":
  triggers: [manual]
  writes: []
  maybe_writes: []
"awesome-n8n-templates/Notion/Upsert huge documents in a vector store with Supabase and Notion.json":
  triggers: [chat, schedule]
  writes: [supabase]
  maybe_writes: []
"awesome-n8n-templates/OpenAI_and_LLMs/AI Agent for realtime insights on meetings.json":   # the Recall and Supabase chain has no path from a trigger
  triggers: [webhook]
  writes: [postgres]
  maybe_writes: []
"awesome-n8n-templates/OpenAI_and_LLMs/AI Agent to chat with Supabase_PostgreSQL DB.json":   # the model writes the SQL
  triggers: [manual]
  writes: []
  maybe_writes: [postgres]
"awesome-n8n-templates/OpenAI_and_LLMs/AI-Driven Lead Management and Inquiry Automation with ERPNext & n8n.json":
  triggers: [webhook]
  writes: [microsoft-outlook]
  maybe_writes: []
"awesome-n8n-templates/OpenAI_and_LLMs/AI-powered WooCommerce Support-Agent.json":
  triggers: [called, chat, webhook]
  writes: []
  maybe_writes: []
"awesome-n8n-templates/OpenAI_and_LLMs/Advanced AI Demo (Presented at AI Developers #14 meetup).json":   # Gmail, Pinecone insert and the booking agent have no path from an enabled trigger
  triggers: [chat, webhook]
  writes: [slack]
  maybe_writes: []
"awesome-n8n-templates/OpenAI_and_LLMs/Claude AI LINE Chatbot.json":
  triggers: [webhook]
  writes: [api.line.me]
  maybe_writes: []
"awesome-n8n-templates/OpenAI_and_LLMs/Organise Your Local File Directories With AI.json":   # the command moves files
  triggers: [local-file]
  writes: [execute-command]
  maybe_writes: []
"awesome-n8n-templates/OpenAI_and_LLMs/Proxmox AI Agent with n8n and Generative AI Integration.json":   # three more triggers are unconnected
  triggers: [manual]
  writes: [proxmox.syncbricks.com, 10.11.12.101]
  maybe_writes: []
"awesome-n8n-templates/OpenAI_and_LLMs/⚡AI-Powered YouTube Video Summarization & Analysis.json":   # the chain is broken before the community node, so Telegram has no path from the trigger
  triggers: [webhook]
  writes: []
  maybe_writes: []
"awesome-n8n-templates/Other_Integrations_and_Use_Cases/ChatGPT Automatic Code Review in Gitlab MR.json":
  triggers: [webhook]
  writes: [gitlab.com]
  maybe_writes: []
"awesome-n8n-templates/Other_Integrations_and_Use_Cases/Handling Appointment Leads and Follow-up With Twilio, Cal.com and AI.json":
  triggers: [twilio, schedule]
  writes: [twilio, airtable, api.cal.com]
  maybe_writes: []
"awesome-n8n-templates/Other_Integrations_and_Use_Cases/Monthly Spotify Track Archiving and Playlist Classification.json":
  triggers: [schedule]
  writes: [spotify, google-sheets]
  maybe_writes: []
"awesome-n8n-templates/Other_Integrations_and_Use_Cases/Zoom AI Meeting Assistant creates mail summary, ClickUp tasks and follow-up call.json":   # ClickUp is behind a disabled trigger
  triggers: [manual]
  writes: [email-send, microsoft-outlook]
  maybe_writes: []
"awesome-n8n-templates/Slack/AI-Powered Information Monitoring with OpenAI, Google Sheets, Jina AI and Slack.json":
  triggers: [schedule]
  writes: [slack, google-sheets]
  maybe_writes: []
"awesome-n8n-templates/Slack/Sentiment Analysis Tracking on Support Issues with Linear and Slack.json":   # the GraphQL call is a query
  triggers: [airtable, schedule]
  writes: [airtable, slack]
  maybe_writes: []
"awesome-n8n-templates/Telegram/Angie, Personal AI Assistant with Telegram Voice and Text.json":
  triggers: [telegram]
  writes: [telegram]
  maybe_writes: []
"awesome-n8n-templates/Telegram/Telegram Bot with Supabase memory and OpenAI assistant integration.json":
  triggers: [telegram]
  writes: [supabase, telegram]
  maybe_writes: []
"awesome-n8n-templates/Telegram/🐋🤖 DeepSeek AI Agent + Telegram + LONG TERM Memory 🧠.json":
  triggers: [webhook]
  writes: [telegram, google-docs]
  maybe_writes: []
"awesome-n8n-templates/WhatsApp/Building Your First WhatsApp Chatbot.json":
  triggers: [whats-app, manual]
  writes: [whats-app]
  maybe_writes: []
"awesome-n8n-templates/WordPress/Automate Content Generator for WordPress with DeepSeek R1.json":
  triggers: [manual]
  writes: [wordpress, yoursite.com, wp.test.7hype.com, google-sheets]
  maybe_writes: []
"chrt-n8n-workflows/workflows/3.3-connection-sync---hubspot-[v2].json":   # activeVersion; the manual trigger is unconnected; the model and script.google.com are called from code nodes
  triggers: [webhook]
  writes: [google-sheets, api.hubapi.com, unknown-host]
  maybe_writes: [script.google.com]
"chrt-n8n-workflows/workflows/7.-slack-interaction-handler.json":   # the POST to Fireflies is a GraphQL query
  triggers: [webhook]
  writes: [utvoxshpxzsgsliworwh.supabase.co, unknown-host, github, api.hubapi.com, slack]
  maybe_writes: [script.google.com]
"chrt-n8n-workflows/workflows/8.-slack-follow-up-agent.json":   # activeVersion
  triggers: [webhook]
  writes: [utvoxshpxzsgsliworwh.supabase.co, slack]
  maybe_writes: [script.google.com]
