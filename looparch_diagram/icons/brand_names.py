"""What people call the brands that Simple Icons draws, and which of its slugs mislead."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


ALIASES = {
    "airflow": "apacheairflow",
    "argocd": "argo",
    "bigquery": "googlebigquery",
    "cassandra": "apachecassandra",
    "datadoghq": "datadog",
    "gcp": "googlecloud",
    "gdrive": "googledrive",
    "gsheets": "googlesheets",
    "k8s": "kubernetes",
    "kafka": "apachekafka",
    "mongo": "mongodb",
    "nextjs": "nextdotjs",
    "nodejs": "nodedotjs",
    "postgres": "postgresql",
    "sonarqube": "sonarqubeserver",
    "superset": "apachesuperset",
}

# Slugs that are also everyday words, abbreviations or likely code names. A system called `helpdesk` or
# `hermes` is hardly ever the brand of that name.
EVERYDAY_WORDS = _words("""
    abstract academia acm ada affine agora alchemy alfred amp ana analogue answer apostrophe appgallery
    appmanager aqua arc arm aspire asterisk astra astral astro aurelia await babel backbone bamboo bat beats
    bem bento billboard bim biome bit black blender blueprint boat boost boots bootstrap box brave breaker
    bricks bruno buddy buffer bun canonical canvas capacitor caterpillar chai charles chase chatbot chef
    circle clerk cobalt cockpit coder comma composer conan coop cora crayon crowdsource crystal cts cursor
    daf dart dash delta deluge discover dlna dmm doctrine doi dolphin dovetail drone dts eac eagle effect
    eight electron element elementary elk embark ens eraser eventstore expo express faker falcon fandom
    fathom fauna fig filament files first flat flood flower flux fox framework freelancer fresh frigate
    genius geode ghost gin glance glass glide glitch globus grab grunt gulp hal handshake harbor haystack
    hearth helium helix helpdesk here hermes hey hive homepage honey honor houdini hyper hypothesis iced
    iceland icon indeed indigo inertia ingress inquirer insomnia inspire iota iris jasmine jet jordan julia
    just katana keeper keystone kick kirby kit known launchpad lazarus leaflet lens less lighthouse
    lightning line lining lit literal livechat local locust longhorn loop loopback loops lucia lucid lumen
    lydia magic mailbox make man matrix max maze medium medusa meetup mega mercurial messenger meta meteor
    metro minds mini mix mocha modal monica monster moo mta mural nano near nebula neptune nomad note now
    observable octave odin opel opera optimism orange org origin osf otto outline overcast oxygen packer
    paddle pandora pangolin pantheon passport payback pdm pelican penny persistent photon picnic pinboard
    piped pix plane planet plume poetry polestar poly polygon posit powers presto prevention progress
    proteus proton pug puma quasar quest racket radar ram rapid ray readme reason recoil red refine reflex
    relay remark remix render replicate rich rider ring ripple rocket rook root roots ros rte rtl rtm rumble
    rye safari sage sanity satellite saturn scalar scan scratch seat sepa serverless session shadow
    sharp shell shortcut showtime signal simplex skeleton sketch sky slides smart socket solid sonar
    spaceship spectrum speedtest sphinx spine spotlight spring square starship steam stellar stencil
    stimulus stylus sunrise superuser swarm sway swift symphony tails talos target task teal ted telegraph
    tether textual thanos things threads tidal tide tile toll ton tower treehouse turbo twenty unity uphold
    ups valve vapor vega velocity veritas vespa virgin visa vox warp watchtower wine wire wise wish
    workplace yarn yeti zap zend
""")

# Tools so well known that one word of a longer name, or one label of a host, gives them away.
WELL_KNOWN = _words("""
    airflow airtable ansible argocd asana auth0 bigquery bitbucket buildkite cassandra circleci clickhouse
    cloudflare confluence databricks datadog discord docker elasticsearch figma firebase forgejo gcp gitea
    github gitlab gmail grafana hubspot intercom jenkins jira k8s kafka keycloak kibana kubernetes looker
    mariadb mattermost metabase mixpanel mongo mongodb mysql netlify nginx notion okta opensearch opsgenie
    pagerduty paypal postgres postgresql posthog prometheus pulumi rabbitmq redis sentry shopify snowflake
    snyk sonarqube splunk sqlite stripe supabase terraform trello vercel wordpress zendesk
""")
